#include "engine/judging/supervision.hpp"

#include "backends/recipe/abilities.hpp"
#include "policy/conditions.hpp"

namespace vaultc::engine {

exec::Supervision supervision_for(const policy::Policy& policy, const exec::Withheld& withheld) {
  if (!recipe::can_hand_over_listener(syscalls_of(policy))) return {};
  return exec::probed_supervision(withheld);
}

}  // namespace vaultc::engine
