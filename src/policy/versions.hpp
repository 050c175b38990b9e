#pragma once

// Two versions of a policy as one, in which each decision is the stricter of theirs.

#include "policy/policy.hpp"

namespace vaultc::policy {

// Both are whole and trusted policies. A rule that only one has is marked with that version's
// standing; the lattice does the rest. Where both have a rule, the edited one is kept, since its
// line is the one that the user can find.
Policy join_versions(const Policy& accepted, Policy edited);

}  // namespace vaultc::policy
