#include "policy/undoable.hpp"

namespace vaultc::policy {

bool has_undoable_rules(const Policy& policy) {
  return std::ranges::any_of(policy.commands, &CommandRule::is_undoable);
}

Policy with_undoable_allowed(Policy policy) {
  for (CommandRule& rule : policy.commands) {
    if (!rule.is_undoable) continue;
    rule.decision = Decision::allow;
    rule.is_undoable = rule.children = false;
  }
  return policy;
}

}  // namespace vaultc::policy
