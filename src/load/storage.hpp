#pragma once

// Where a policy's files lie: on the disk, or in a snapshot that stands in for it.

#include <map>
#include <set>
#include <string>

#include "host/disk.hpp"

namespace vaultc::load {

class Storage : public host::Disk {
 public:
  // `path` holds no link. Throws unless it is a regular file of at most `limit` bytes.
  virtual std::string read(const std::string& path, std::size_t limit) const = 0;
};

const Storage& disk_storage();

// All that loading a project's policy looked at, which is enough to load it again.
// Every path is absolute, and holds no link before its last name.
struct Snapshot {
  std::map<std::string, std::string> files;  // to their content
  std::map<std::string, std::string> links;  // to their absolute targets
  std::set<std::string> folders;             // those whose policy files were listed
};

// A link's target, as a Snapshot holds it.
std::string absolute_target(const host::Disk& disk, const std::string& link);

class SnapshotStorage final : public Storage {
 public:
  explicit SnapshotStorage(const Snapshot& snapshot);

  host::FileStatus status(const std::string& path) const override;
  std::string link_target(const std::string& path) const override;
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override;
  std::string read_start(const std::string& path) const override;
  std::string read(const std::string& path, std::size_t limit) const override;

 private:
  void add(const std::string& path, FileKind kind);

  const Snapshot& snapshot_;
  std::map<std::string, std::map<std::string, FileKind>> entries_;  // by folder, then by name
};

}  // namespace vaultc::load
