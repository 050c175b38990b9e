#pragma once

// Where Git's config sends Git for more config and for hooks, found without running Git.
//
// Every `includeIf` is followed, and every `core.hooksPath` counts though a later one overrides
// it: a command can change the branch that a condition tests.

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/disk.hpp"

namespace vaultc::host {

struct GitUser {
  std::string home;
  std::string working_folder;
  std::function<std::optional<std::string>(std::string_view name)> variable;  // may be unset
};

struct GitCheckout {
  std::vector<std::string> config_files;  // its own, which need not exist
  std::string work_tree;
};

// Normal paths, which need not exist and may hold links.
struct GitSources {
  std::set<std::string> config_files;  // those that an include or a variable names
  std::set<std::string> hook_folders;
};

// Throws if a config file is too large to read.
GitSources git_sources(const Disk& disk, const GitUser& user,
                       const std::vector<GitCheckout>& checkouts);

// The file that `core.excludesFile` names, or Git's default, and then any that an include names.
std::vector<std::string> git_excludes_files(const Disk& disk, const GitUser& user,
                                            const GitCheckout& checkout);

}  // namespace vaultc::host
