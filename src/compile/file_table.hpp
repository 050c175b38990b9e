#pragma once

// Path rules and the base profile, with `when`, `~`, `$NAME` and links resolved.

#include <vector>

#include "compile/compile.hpp"
#include "compile/resolver.hpp"

namespace vaultc::compile {

struct FileTable {
  access::Files files;
  access::RuleRef read_only_rule;
  access::RuleRef read_inside_rule;
  std::string git_folder;  // the one that all work trees share; empty outside a repository
  std::vector<plan::Watch> protected_links;
};

FileTable file_table(const policy::Policy& policy, const policy::Policy& base,
                     const ProjectContext& context, const LaunchTerms& launch);

FileTable file_table(const policy::Policy& policy, const policy::Policy& base,
                     const ProjectContext& context, const LaunchTerms& launch, Resolver& resolver);

// Judges a path as a sandbox does: by where it really leads. A link on the way counts only if it
// lies in a hidden folder, or if a restricting glob matches the link itself.
access::Ruling judge_path(const access::Files& files, const ProjectContext& context,
                          const std::string& path, access::Access access);

}  // namespace vaultc::compile
