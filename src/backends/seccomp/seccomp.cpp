#include "backends/seccomp/seccomp.hpp"

#include "backends/seccomp/assembler.hpp"
#ifdef VAULTC_HAS_LIBSECCOMP
#include "backends/seccomp/library/default_filters.hpp"
#include "backends/seccomp/library/library.hpp"
#endif

namespace vaultc::seccomp {

Code compile(const plan::Plan& plan, const Options& options) {
#ifdef VAULTC_HAS_LIBSECCOMP
  if (const std::span<const Instruction> made = default_filter(plan.syscalls, options);
      !made.empty())
    return {made.begin(), made.end()};
  if (library_serves(options.architecture))
    return make_with_library(verdicts_of(plan.syscalls, options));
#endif
  return assemble(verdicts_of(plan.syscalls, options));
}

plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options, plan::Graded graded) {
  return grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::syscall) return {};
    if (plan::is_about_network(rule.kind) && options.refuse_internet_sockets)
      return {plan::Fidelity::stricter, "the network is off"};
    const bool only_connects =
        !rule.paths.empty() && rule.paths[0]->access == access::AccessSet{access::Access::connect};
    if (only_connects && options.refuse_unix_sockets)
      return {plan::Fidelity::stricter, "no Unix socket can be opened"};
    return {plan::Fidelity::not_enforced, "a filter sees only system calls"};
  });
}

}  // namespace vaultc::seccomp
