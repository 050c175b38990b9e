#pragma once

// The one way by which loading reads a file. It resolves links first, judges where they lead, and
// then reads that very path, following none. It remembers all that it looked at, which is what
// `vaultc trust` keeps.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error_codes.hpp"
#include "load/storage.hpp"

namespace vaultc::load {

class HiddenFiles;

inline constexpr std::size_t source_size_limit = std::size_t{32} << 20;  // of all files together

// Whether a folder of policies contributes a file of this name.
bool is_policy_name(std::string_view name);

// The names of a folder's policy files, sorted; nothing if it cannot be listed.
std::optional<std::vector<std::string>> policy_names_in(const host::Disk& disk,
                                                        const std::string& folder);

// With no limits set, it reads what the user named or wrote.
struct ReadLimits {
  std::string project;
  // The real files and folders that may be read; unset, all that are not hidden.
  std::optional<std::vector<std::string>> reach;
  HiddenFiles* hidden = nullptr;
};

// A name is absolute, or relative to the current folder.
class Reader {
 public:
  // `mark` follows each file's name in messages.
  explicit Reader(const Storage& storage = disk_storage(), ReadLimits limits = {},
                  std::string mark = {});

  // Also true of a link that leads nowhere.
  bool exists(const std::string& name) const;
  host::Resolved locate(const std::string& name) const;
  bool reaches(const std::string& real_path) const;

  // Each of these throws for what is hidden or out of reach.
  // A folder gives its `*.rules` and `*.star`, sorted; anything else gives itself.
  std::vector<std::string> policy_files(const std::string& name);
  const std::string& read(const std::string& name, std::size_t limit = source_size_limit);

  // For a file that the user named, which may be a pipe.
  static std::string read_named(const std::string& name);

  const std::string& mark() const { return mark_; }
  const Snapshot& seen() const { return seen_; }

 private:
  host::Resolved admit(const std::string& name);

  const Storage& storage_;
  ReadLimits limits_;
  std::string mark_;
  Snapshot seen_;
};

// Whether an Error is a Reader's refusal, and not a fault in what was read.
bool is_refusal_to_read(ErrorCode code);

}  // namespace vaultc::load
