#pragma once

// Which policy applies when the command line names none.

#include <optional>
#include <string>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::load {

struct Discovered {
  policy::Policy policy;
  std::optional<std::string> workspace;      // from trusted settings
  std::optional<std::string> audit_log;      // likewise
  std::vector<std::string> protected_files;  // settings and records that a command must not write
  std::vector<std::string> notices;          // such as that the project is not trusted
};

// `project` is the Git work tree, else the working folder.
Discovered discover(const std::string& project, const std::string& home);

}  // namespace vaultc::load
