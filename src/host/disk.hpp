#pragma once

#include <sys/stat.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"

namespace vaultc::host {

struct FileStatus {
  FileKind kind = FileKind::missing;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint64_t names = 1;             // hard links
  std::chrono::nanoseconds changed{};  // since 1970; no program can set it back
};

FileStatus status_of(const struct stat& found);

struct FolderEntry {
  std::string_view name;
  FileKind kind = FileKind::missing;
  std::uint64_t inode = 0;
};

// The shape of a file system. Nothing here follows a final link.
class Disk {
 public:
  virtual ~Disk() = default;

  virtual FileStatus status(const std::string& path) const = 0;
  virtual std::string link_target(const std::string& path) const = 0;
  // In no particular order. False if the folder cannot be listed.
  virtual bool list(const std::string& folder,
                    const std::function<void(const FolderEntry&)>& visit) const = 0;
  // The start of a regular file, enough for Git's pointer files; empty if it cannot be read.
  virtual std::string read_start(const std::string& path) const = 0;
  // A regular file, through any link, as far as `limit` bytes; empty if it cannot be read.
  virtual std::string read_up_to(const std::string& path, std::size_t limit) const {
    return read_start(path).substr(0, limit);
  }
};

const Disk& real_disk();
// Holds nothing: stands for another machine's disk.
const Disk& empty_disk();

struct Resolved {
  std::string path;  // holds no link; what is missing is kept as written
  FileKind kind = FileKind::missing;
  std::vector<std::string> links;  // every link followed on the way
};

// `path` is absolute. A loop of links resolves to something missing. `real_folder` is known to
// hold no link, which saves looking at it again.
Resolved resolve(const Disk& disk, std::string_view path, std::string_view real_folder = "/");

// The same on the real disk, for a path that may be relative to the current folder.
Resolved locate(const std::string& path);

// Is given an entry and the folder that holds it, and says whether to look inside the entry.
using Visitor = std::function<bool(const std::string& folder, const FolderEntry&)>;
void walk(const Disk& disk, const std::string& folder, const Visitor& visit);

}  // namespace vaultc::host
