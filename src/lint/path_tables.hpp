#pragma once

// What path rules come to, in two views. By their text, no file exists and each `$NAME` is a folder
// of its own, so what holds there holds on any machine without links. On this machine, variables
// have their values and links lead where they now do.

#include <map>
#include <string>
#include <vector>

#include "access/files.hpp"
#include "compile/project_context.hpp"
#include "policy/policy.hpp"

namespace vaultc::lint {

class PathTables {
 public:
  static PathTables by_text(compile::ProjectContext context);
  static PathTables on_this_machine(compile::ProjectContext context);

  // Every rule of `policy` applies, whatever its `when`. The policy's own files, which differ
  // between any two policies, are left out.
  access::Files table(const policy::Policy& policy, const policy::Policy& base);

  const compile::ProjectContext& context() const { return context_; }

 private:
  explicit PathTables(compile::ProjectContext context);

  void follow_matching_links(access::Files& files);

  compile::ProjectContext context_;
  // For the text of each glob that was expanded, where the links that it matches lead.
  std::map<std::string, std::vector<std::string>> link_targets_;
};

}  // namespace vaultc::lint
