#include "load/commit_storage.hpp"

#include "load/reader.hpp"

namespace vaultc::load {

host::FileStatus CommitStorage::status(const std::string& path) const {
  return holds(path) ? host::FileStatus{.kind = tree_.entry_at(path).kind} : disk_.status(path);
}

std::string CommitStorage::link_target(const std::string& path) const {
  if (!holds(path)) return disk_.link_target(path);
  return status(path).kind == FileKind::link ? tree_.content_of(path, source_size_limit) : "";
}

bool CommitStorage::list(const std::string& folder,
                         const std::function<void(const host::FolderEntry&)>& visit) const {
  if (!holds(folder)) return disk_.list(folder, visit);
  for (const auto& [name, entry] : tree_.entries_in(folder))
    visit({.name = name, .kind = entry.kind});
  return status(folder).kind == FileKind::folder;
}

std::string CommitStorage::read_start(const std::string& path) const {
  if (!holds(path)) return disk_.read_start(path);
  return status(path).kind == FileKind::file ? tree_.content_of(path, source_size_limit) : "";
}

std::string CommitStorage::read(const std::string& path, std::size_t limit) const {
  return holds(path) ? tree_.content_of(path, limit) : disk_.read(path, limit);
}

}  // namespace vaultc::load
