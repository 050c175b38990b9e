#pragma once

#include <string>

#include "compile/project_context.hpp"
#include "policy/policy.hpp"

namespace vaultc::engine {

inline constexpr std::size_t secret_size_limit = 16 << 10;

// Reads a `credential_rule`'s source. It may run a command, and changes this process's `PATH` for
// it, so it is for a process of its own. Throws, with a reason that never quotes what was read.
std::string read_secret(const access::SecretSource& source, const plan::Plan& plan,
                        const policy::Policy& policy, const compile::ProjectContext& context);

}  // namespace vaultc::engine
