#pragma once

// One workspace's checkpoints on disk, in `checkpoints/DIGEST-OF-ITS-PATH/` in the state folder:
//
//   format      the version, and the workspace for a person who looks here
//   packs/      content; see `pack_file.hpp`
//   clones/     content that is kept as reflinks
//   list/ID     a checkpoint's record, sealed
//   restoring   what an `undo` that has not finished was to restore, sealed
//   too-large   empty; there while the workspace was last found to be past the quota
//
// A record is written after its content is on disk, and removed before its content is. So a crash
// at any point leaves whole checkpoints, and at worst some content that none of them needs.

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "checkpoint/checkpoint.hpp"
#include "checkpoint/contents.hpp"

namespace vaultc::checkpoint {

// What to restore.
struct Choice {
  Id id = 0;
  std::vector<std::string> paths;  // absolute; none for everything
};

std::string folder_of_stores(const std::string& state_folder);
std::string store_folder(const Subject& subject);

// Holds the store's lock, so that all work on it is done in turn.
class Store {
 public:
  // Makes it if it is missing. Throws if it has a later format.
  explicit Store(const Subject& subject);

  // Oldest first.
  std::vector<Id> ids() const;
  // A damaged one has only its id, and its file's time.
  Checkpoint read(Id id) const;
  // Gives it the next id, and puts its content on disk first.
  void add(Checkpoint& checkpoint);
  void remove(const std::vector<Id>& ids);

  std::optional<Choice> unfinished_undo() const;
  void begin_undo(const Choice& choice);
  void end_undo();

  bool was_too_large() const;
  void note_too_large(bool is_so) const;

  Contents& contents();

 private:
  std::string record_path(Id id) const;
  void write(const std::string& path, std::string_view content) const;

  std::string folder_;
  Descriptor lock_;
  std::optional<Contents> contents_;  // opened when it is needed
};

// Empties the stores of other workspaces whose newest checkpoint is older than `oldest_kept`.
void clear_idle_stores(const Subject& subject, Time oldest_kept);

}  // namespace vaultc::checkpoint
