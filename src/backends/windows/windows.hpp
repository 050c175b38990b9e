#pragma once

// The Plan as the steps that `vault-exec.exe` takes.
//
// A write-restricted token must pass two checks to write: as the user, and as one of its
// restricting SIDs. One of those is made up for the launch, and only the granted folders name it,
// so system folders need no change. That second check skips deleting through the parent folder, so
// the token is also at low integrity. Reads pass as the user alone, and are not confined.

#include <cstdint>
#include <string>
#include <vector>

#include "plan/fidelity.hpp"

namespace vaultc::windows {

// An entry for the launch's own SID.
struct AclStep {
  enum class Action : std::uint8_t { deny_write, deny_delete, allow_write };  // in canonical order

  std::string path;
  Action action = Action::deny_write;
  bool create = false;  // make the folder if it is missing; otherwise a missing path is skipped
  std::string rule;
};

std::vector<AclStep> acl_steps(const plan::Plan& plan);
plan::FidelityReport fidelity(const plan::Plan& plan,
                              plan::Graded graded = plan::Graded::all_rules);
// The versioned JSON of `compile --target windows`.
std::string compile(const plan::Plan& plan);

}  // namespace vaultc::windows
