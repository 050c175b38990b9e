#include "backends/recipe/limit_grades.hpp"

namespace vaultc::recipe {

plan::Grade grade_limits(const access::Amounts& amounts, plan::Platform platform,
                         const Abilities& abilities) {
  using plan::Fidelity;
  if (platform == plan::Platform::macos) {
    if (amounts.memory || amounts.processes)
      return {Fidelity::not_enforced, "macOS cannot bound the memory or processes of one command"};
    return {Fidelity::sampled, "the command is ended in time, but what it detached may run on"};
  }
  if ((amounts.memory && !abilities.memory_cgroup) ||
      (amounts.processes && !abilities.process_cgroup))
    return {Fidelity::sampled,
            "with no delegated cgroup it is watched, so a command can briefly go past it"};
  if (amounts.processes) return {Fidelity::stricter, "a cgroup counts each thread as a process"};
  return {};
}

}  // namespace vaultc::recipe
