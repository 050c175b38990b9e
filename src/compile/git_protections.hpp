#pragma once

// What Git would run, or be steered by, outside the sandbox, and the base profile cannot name
// because only the disk says where it is.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compile/project_context.hpp"
#include "host/git.hpp"
#include "host/git_folders.hpp"

namespace vaultc::compile {

struct GitProtection {
  std::string path;
  access::RuleRef rule;
};

struct Repository {
  host::GitLayout layout;
  host::InnerGitFolders inner;
};

std::optional<Repository> find_repository(const ProjectContext& context);

std::vector<GitProtection> git_protections(const ProjectContext& context,
                                           const std::optional<Repository>& repository,
                                           std::span<const std::string> command);

// A rule of the base profile that is not written in `base.star`.
access::RuleRef base_rule(std::string summary, access::Decision decision,
                          std::string justification = {});

// The one for the files and links by which Git finds a Git folder.
access::RuleRef git_pointer_rule();

}  // namespace vaultc::compile
