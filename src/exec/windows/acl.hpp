#pragma once

// A step is an entry for the launch's own SID. Launches that edit one path also share some marks
// on it, which the last of them to leave removes:
//  - a Low label on a grant, since the command runs at low integrity;
//  - a denial of FILE_DELETE_CHILD to the logon session. A write-restricted token is not checked
//    for that right, by which a folder's owner deletes anything in it.

#include <string>

#include "exec/windows/plan_file.hpp"
#include "exec/windows/system.hpp"

namespace vaultc::win {

// Random, but known for a launch's by its first number.
std::string new_launch_sid();

// A copy of `acl` with the step's entries, in canonical order. `adds_label` notes in it that the
// path's label is ours to remove.
Local<ACL> with_step(PACL acl, AclStep::Action action, PSID launch, bool adds_label = false);
// Whether `launch` is the last to need a label that a launch added.
bool is_last_to_need_label(PACL acl, PSID launch);
// Removes what `with_step` added, but for marks that another launch needs. False if nothing went.
bool remove_steps(PACL acl, PSID launch);

// Each skips a path that is missing.
void apply_acl_step(const AclStep& step, PSID launch);
void undo_acl_steps(const std::string& path, PSID launch, bool is_recovery);

}  // namespace vaultc::win
