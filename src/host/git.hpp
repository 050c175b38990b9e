#pragma once

// Where a repository keeps its files, found without running Git.

#include <optional>
#include <string>
#include <vector>

#include "host/disk.hpp"
#include "host/git_config.hpp"

namespace vaultc::host {

struct GitLayout {
  std::string git_folder;     // this work tree's own
  std::string common_folder;  // shared by all work trees; holds the config and the hooks
};

// The nearest folder at or above `start` that holds a `.git`.
std::optional<std::string> find_work_tree(const Disk& disk, std::string start);

// What the work tree's `.git` file names, with links resolved. Anyone may have written it.
std::optional<std::string> pointed_git_folder(const Disk& disk, const std::string& work_tree);

// The Git folders of a work tree, with links resolved. These become writable, so a `.git` file
// counts only if its target is a Git folder that points back to this work tree.
std::optional<GitLayout> git_layout(const Disk& disk, const std::string& work_tree);

// Empty if the file is missing; throws if it is too large.
GitConfig read_git_config(const Disk& disk, const std::string& file);

// What `core.worktree` names, with links resolved. Git sets it for every submodule.
std::optional<std::string> configured_work_tree(const Disk& disk, const std::string& git_folder);

}  // namespace vaultc::host
