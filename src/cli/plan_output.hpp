#pragma once

// A Plan, and how well it is enforced, for a person to read.

#include <string>
#include "plan/fidelity.hpp"
#include "plan/plan.hpp"

namespace vaultc::cli {

// Each written rule, and how the base profile fares.
std::string to_text(const plan::FidelityReport& report);

// What the command may read, write and reach; `in_full` also names each rule.
std::string describe_reach(const plan::Plan& plan, bool in_full);

}  // namespace vaultc::cli
