#include "load/storage.hpp"

#include "base/diagnostic.hpp"
#include "host/files.hpp"

namespace vaultc::load {
namespace {

class DiskStorage final : public Storage {
 public:
  host::FileStatus status(const std::string& path) const override {
    return host::real_disk().status(path);
  }
  std::string link_target(const std::string& path) const override {
    return host::real_disk().link_target(path);
  }
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override {
    return host::real_disk().list(folder, visit);
  }
  std::string read_start(const std::string& path) const override {
    return host::real_disk().read_start(path);
  }
  std::string read(const std::string& path, std::size_t limit) const override {
    if (path == "/dev/null") return {};  // a link to it is a usual way to turn a file off
    return host::read_file_without_links(path, limit);
  }
};

}  // namespace

const Storage& disk_storage() {
  static const DiskStorage storage;
  return storage;
}

std::string absolute_target(const host::Disk& disk, const std::string& link) {
  return normal_path(disk.link_target(link), parent_path(link));
}

SnapshotStorage::SnapshotStorage(const Snapshot& snapshot) : snapshot_(snapshot) {
  for (const auto& [path, content] : snapshot.files) add(path, FileKind::file);
  for (const auto& [path, target] : snapshot.links) add(path, FileKind::link);
  for (const std::string& path : snapshot.folders) add(path, FileKind::folder);
}

void SnapshotStorage::add(const std::string& path, FileKind kind) {
  const std::string folder(parent_path(path));
  if (folder == path) return;
  const bool is_new = entries_[folder].emplace(base_name(path), kind).second;
  if (is_new) add(folder, FileKind::folder);
}

host::FileStatus SnapshotStorage::status(const std::string& path) const {
  if (path == "/") return {.kind = FileKind::folder};
  const auto folder = entries_.find(std::string(parent_path(path)));
  if (folder == entries_.end()) return {};
  const auto entry = folder->second.find(std::string(base_name(path)));
  if (entry == folder->second.end()) return {};
  return {.kind = entry->second};
}

std::string SnapshotStorage::link_target(const std::string& path) const {
  const auto link = snapshot_.links.find(path);
  return link == snapshot_.links.end() ? "" : link->second;
}

bool SnapshotStorage::list(const std::string& folder,
                           const std::function<void(const host::FolderEntry&)>& visit) const {
  if (const auto found = entries_.find(folder); found != entries_.end()) {
    for (const auto& [name, kind] : found->second) visit({.name = name, .kind = kind});
  }
  return status(folder).kind == FileKind::folder;
}

std::string SnapshotStorage::read_start(const std::string& path) const {
  const auto file = snapshot_.files.find(path);
  return file == snapshot_.files.end() ? "" : file->second;
}

std::string SnapshotStorage::read(const std::string& path, std::size_t) const {
  const auto file = snapshot_.files.find(path);
  if (file == snapshot_.files.end())
    throw file_error(path, ErrorCode::file, "there is no such file");
  return file->second;
}

}  // namespace vaultc::load
