#pragma once

// Which of the files that are restored were hard links of another. The entries of a file's names
// have the same inode, time and content, so a checkpoint need not note it.

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "checkpoint/changes.hpp"

namespace vaultc::checkpoint {

class HardLinks {
 public:
  // A name of the file that is as the checkpoint has it.
  struct Twin {
    std::string path;
    Stamp stamp;  // on disk
  };

  // Finds the twins that need no restoring. `changes` lead from `now` to `then`.
  HardLinks(Contents& contents, const Checkpoint& then, const Checkpoint& now,
            const std::vector<Change>& changes);

  // `file` is a change's `then`. Whoever restores its first name sets this.
  std::optional<Twin>& twin_of(const Entry& file) { return twins_[identity_of(file)]; }

 private:
  using Identity = std::tuple<std::uint64_t, std::uint64_t, decltype(Digest::bytes)>;

  static Identity identity_of(const Entry& file) {
    return {file.stamp.inode, file.stamp.modified, file.content.bytes};
  }
  void find_twins(Contents& contents, const std::string& folder, const Entry& then,
                  const Entry& now);

  std::map<Identity, std::optional<Twin>> twins_;
};

}  // namespace vaultc::checkpoint
