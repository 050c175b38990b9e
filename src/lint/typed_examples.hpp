#pragma once

// The search for a witness takes the first command that it meets, such as `uniq --` or
// `sed -n 0xp`. A reviewer is better served by one that a person would type.

#include <vector>

#include "lint/quick_judge.hpp"
#include "policy/policy.hpp"

namespace vaultc::lint {

// Whether `command`, a witness for `rule`, has a word that only the search would think of.
bool is_contrived(const Command& command, const policy::CommandRule& rule);

// Commands that may show the same, nearest first. Only deciding them can tell.
std::vector<Command> typed_forms(const Command& command, const policy::CommandRule& rule);

}  // namespace vaultc::lint
