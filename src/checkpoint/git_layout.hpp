#pragma once

// What a checkpoint must know of Git. It is read from Git's files, through no link. Git itself is
// never run, so neither are the repository's hooks, filters or monitors.

#include <optional>
#include <string>
#include <vector>

#include "host/git.hpp"

namespace vaultc::checkpoint {

// Nothing if there is no repository, or if `.git` is a link.
std::optional<host::GitLayout> layout_of(const std::string& work_tree);

// The workspace, and its Git folder if that lies outside, as a linked work tree's does.
std::vector<std::string> roots_of(const std::string& workspace);

// Sorted.
std::vector<std::string> names_in_index(const std::string& work_tree);

// One that shares the workspace's repository, and lies outside the workspace.
struct OtherWorkTree {
  std::string git_folder;  // the common one, for the main work tree
  std::string branch;      // such as "refs/heads/main"; empty if it is on none
  std::string folder;      // of its files; empty for the main work tree
};

std::vector<OtherWorkTree> other_work_trees(const std::string& workspace,
                                            const host::GitLayout& layout);

}  // namespace vaultc::checkpoint
