#pragma once

// The disk, with one work tree as a commit has it.

#include "host/git_tree.hpp"
#include "load/storage.hpp"

namespace vaultc::load {

class CommitStorage final : public Storage {
 public:
  explicit CommitStorage(host::GitTree tree) : tree_(std::move(tree)) {}

  const std::string& work_tree() const { return tree_.work_tree(); }

  host::FileStatus status(const std::string& path) const override;
  std::string link_target(const std::string& path) const override;
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override;
  std::string read_start(const std::string& path) const override;
  std::string read(const std::string& path, std::size_t limit) const override;

 private:
  bool holds(const std::string& path) const { return is_within(path, tree_.work_tree()); }

  host::GitTree tree_;
  const Storage& disk_ = disk_storage();
};

}  // namespace vaultc::load
