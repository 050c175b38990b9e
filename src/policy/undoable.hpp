#pragma once

// `undoable = True`. A checkpoint lets a command run that nobody has seen, as an `allow` does. So
// it answers a prompt exactly where the command would be allowed if each undoable rule were an
// allow. That way a stricter rule still wins, an untrusted file gains nothing, and under a default
// that asks, only the command as the rule writes it gets by.

#include "policy/policy.hpp"

namespace vaultc::policy {

bool has_undoable_rules(const Policy& policy);
Policy with_undoable_allowed(Policy policy);

}  // namespace vaultc::policy
