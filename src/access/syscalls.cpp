#include "access/syscalls.hpp"

namespace vaultc::access {

Ruling Syscalls::decide(std::string_view name) const {
  const auto known = std::ranges::find(every_syscall(), name, &Syscall::name);
  return known == every_syscall().end() ? Ruling{} : decide(*known);
}

Ruling Syscalls::decide(const Syscall& call) const {
  Join join;
  std::vector<RuleRef> matched;
  for (const SyscallEntry& entry : entries) {
    if (entry.name != call.name) continue;
    join.add(entry.decision, entry.standing);
    matched.push_back(entry.rule);
  }
  return conclude(join, Fallback::of(call.in_base_profile ? Decision::allow : Decision::forbidden),
                  std::move(matched));
}

std::vector<std::string_view> syscall_names() {
  std::vector<std::string_view> names;
  for (const Syscall& call : every_syscall()) names.push_back(call.name);
  return names;
}

}  // namespace vaultc::access
