#pragma once

// Which policy applies when the command line names none.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "load/loader.hpp"
#include "load/trust.hpp"

namespace vaultc::load {

struct Discovered {
  std::unique_ptr<Loader> loader;
  std::optional<std::string> workspace;      // from trusted settings
  std::optional<std::string> audit_log;      // likewise
  std::vector<std::string> protected_files;  // beyond the policy's own files
  TrustedFiles project_files;                // what trusting the project would accept
  bool is_trusted = true;                    // also where the project has no policy
};

// How to treat the project's policy; `trust` looks at it in each way.
enum class Trust : std::uint8_t { as_recorded, granted, withheld, left_out };

// `project` is the real path of the Git work tree, else of the working folder.
Discovered discover(const std::string& project, const std::string& home,
                    Trust trust = Trust::as_recorded, const LoadOptions& options = {});

// Adds a project's policy, so that it can only raise a verdict or narrow the sandbox.
void add_restrictions(Discovered& found, const std::string& project);

// The project's `rules.star` and what is in its `.vault/`.
std::vector<std::string> project_policy_files(const std::string& project);

std::string user_policy_folder(const std::string& home);

}  // namespace vaultc::load
