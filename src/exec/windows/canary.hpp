#pragma once

// Confinement is seen, never assumed: a copy of this program tries what the command must not do.

#include <string>

#include "exec/windows/journal.hpp"

namespace vaultc::win {

// The copy's side, `--canary ATTEMPT PATH`. Gives its exit code.
int act_as_canary(const std::string& attempt, const std::string& path);

// Throws unless `token` can neither write nor delete in the journal folder.
void prove_confinement(const PlanFile& plan, const Handle& token, const Journal& journal);

// Prints what a launch in a made-up workspace can do. True if all is as it should be.
bool self_test();

}  // namespace vaultc::win
