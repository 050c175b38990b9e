#pragma once

// The Git folders inside a repository's own: those of its linked work trees and its submodules.
//
// A submodule's name is a path, and so is a branch's, so under `modules/` a name alone does not
// say what a file is: `lib/refs/heads/fix/config` is a branch, and `tools/hooks` may be a whole
// submodule. What a folder holds decides. A command can add and remove those signs, so nothing is
// passed over because of what lies above it, and what could only serve as a config or a hook counts
// even where the rest of a Git folder is missing.

#include <string>
#include <vector>

#include "host/disk.hpp"

namespace vaultc::host {

// Each list is sorted.
struct InnerGitFolders {
  std::vector<std::string> worktrees;      // the repository's own
  std::vector<std::string> submodules;     // at any depth, with those of their work trees
  std::vector<std::string> control_files;  // the submodules' config, hooks and `commondir`
  std::vector<std::string> namesakes;      // folders that merely have such a name
};

InnerGitFolders inner_git_folders(const Disk& disk, const std::string& common_folder);

// Whether a control file is as Git itself makes it, and runs nothing: a folder of sample hooks, or
// a work tree's pointer to the repository that holds it.
bool is_inert_git_file(const Disk& disk, const std::string& path);

}  // namespace vaultc::host
