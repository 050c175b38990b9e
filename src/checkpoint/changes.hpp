#pragma once

// How the workspace differs from a checkpoint.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/checkpoint.hpp"
#include "checkpoint/contents.hpp"

namespace vaultc::checkpoint {

struct Change {
  // What has happened since the checkpoint.
  enum class What : std::uint8_t { added, changed, removed };

  std::string path;
  std::optional<Entry> then;  // always held
  std::optional<Entry> now;   // if it is not held, it is in the way, and is set aside

  What what() const { return !then ? What::added : now ? What::changed : What::removed; }
  bool was_folder() const { return then && then->kind == Kind::folder; }
  bool is_folder() const { return now && now->kind == Kind::folder; }
};

// A difference that restoring leaves as it is.
struct Leftover {
  enum class Why : std::uint8_t {
    rebuilt,
    unreadable,
    too_large,
    other_work_tree,
    shared_reftable
  };

  std::string path;
  Why why = Why::rebuilt;
};

struct Differences {
  std::vector<Change> changes;  // each folder comes before what it holds
  std::vector<Leftover> leftovers;
};

// In all that restoring can set. Of two folders, but for what they hold.
bool are_same(const Entry& then, const Entry& now);

// `now` has each of the roots of `then`. With `paths`, only what lies at or beneath one of them,
// and the folders that it needs. Throws Damage.
Differences compare(Contents& contents, const Checkpoint& then, const Checkpoint& now,
                    const std::vector<std::string>& paths);

// Whether restoring the two would do the same.
bool are_alike(const std::vector<Change>& first, const std::vector<Change>& second);

}  // namespace vaultc::checkpoint
