#pragma once

// Where a script may be at one point, given the `cd`s that may have run. Any `cd` may fail, so the
// possibilities multiply. They are kept small: a few at a time, each a number in a table, and past
// any limit the script simply "may be elsewhere".

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "programs/reading.hpp"

namespace vaultc::judge {

inline constexpr std::size_t path_size_limit = 4096;  // as in the kernel

using FolderId = std::uint32_t;

struct Folders {
  std::vector<FolderId> known;
  bool may_be_elsewhere = false;

  void merge(const Folders& other);

  bool operator==(const Folders&) const = default;
};

class FolderTable {
 public:
  // Certainly in `path`, if the table has room.
  Folders only(std::string path);
  // After `cd` succeeds.
  Folders entered(const Folders& from, const programs::Reading& cd, const std::string& home);
  const std::string& path(FolderId folder) const { return paths_[folder]; }

 private:
  Folders beneath(const std::string& folder, const std::string& target);

  std::vector<std::string> paths_;
  std::unordered_map<std::string, FolderId> ids_;
};

}  // namespace vaultc::judge
