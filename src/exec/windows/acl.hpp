#pragma once

#include <string>

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

// A copy of `acl` with the step's entry for `sid`, in canonical order.
Local<ACL> with_entry(PACL acl, AclStep::Action action, PSID sid);
// Removes the explicit entries for `sid`, and no others. False if there were none.
bool remove_entries(PACL acl, PSID sid);

// Each skips a path that is missing.
void apply_acl_step(const AclStep& step, PSID sid);
void undo_acl_steps(const std::string& path, PSID sid);

}  // namespace vaultc::win
