#pragma once

// Which commands an `unconfined_rule` lets out of the sandbox. Only one that stands alone: whatever
// shared its shell would be let out too.

#include <vector>

#include "policy/policy.hpp"
#include "programs/reading.hpp"

namespace vaultc::judge {

// The one simple command that is the whole script, or null. It sets no variable, substitutes no
// command, and redirects to no file but `/dev/null`.
const shell::Command* sole_command(const shell::Script& script);

// The rules that let these words out, as they are written. None unless both versions of an edited
// policy have a trusted one.
std::vector<const policy::CommandRule*> rules_that_let_out(const policy::Policy& policy,
                                                           programs::Words words);

}  // namespace vaultc::judge
