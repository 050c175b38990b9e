#pragma once

// Where a repository keeps its files, found without running Git.

#include <optional>
#include <string>
#include <vector>

#include "host/disk.hpp"

namespace vaultc::host {

struct GitLayout {
  std::string git_folder;     // this work tree's own
  std::string common_folder;  // shared by all work trees; holds the config and the hooks
};

// The nearest folder at or above `start` that holds a `.git`.
std::optional<std::string> find_work_tree(const Disk& disk, std::string start);

// The Git folders of a work tree, with links resolved. These become writable, so a `.git` file
// counts only if its target is a Git folder that points back to this work tree.
std::optional<GitLayout> git_layout(const Disk& disk, const std::string& work_tree);

// The folder that `core.hooksPath` names in the repository's config.
std::optional<std::string> configured_hooks(const Disk& disk, const GitLayout& layout,
                                            const std::string& work_tree);

// The `.git` files of the initialised submodules, at any depth.
std::vector<std::string> submodule_pointers(const Disk& disk, const GitLayout& layout);

}  // namespace vaultc::host
