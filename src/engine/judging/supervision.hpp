#pragma once

// What the Judge is told of the machine, which it cannot find out for itself.

#include "exec/common/executor.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {

// What a launch of this policy could count on here. It starts a process to find out.
exec::Supervision supervision_for(const policy::Policy& policy, const exec::Withheld& withheld);

}  // namespace vaultc::engine
