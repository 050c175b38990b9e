#include "backends/recipe/abilities.hpp"

#include "backends/bwrap/bwrap.hpp"
#include "backends/recipe/limit_grades.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "backends/windows/windows.hpp"
#include "base/text.hpp"

namespace vaultc::recipe {
namespace {

// The first Landlock that can do each of these.
constexpr int abi_that_allows_moving = 2;
constexpr int abi_that_stops_truncating = 3;
constexpr int abi_that_scopes_signals = 6;

std::string gaps_without_mounts(const Abilities& abilities) {
  std::string gaps =
      "without bubblewrap, protected files inside writable folders (Git's hooks, policies) and "
      "all files' modes can be changed, other processes can be seen";
  if (abilities.landlock_abi < abi_that_scopes_signals) gaps += " and signalled";
  if (abilities.landlock_abi < abi_that_stops_truncating)
    gaps += ", any of the user's files can be truncated";
  return gaps +
         (abilities.seccomp ? ", and there is no network" : ", and the network is not closed");
}

bool judges_starts(const plan::Plan& plan, const Abilities& abilities) {
  return plan.platform == plan::Platform::gnu_linux && abilities.seccomp && abilities.listener &&
         plan.syscalls.decide("sendmsg").decision == access::Decision::allow;
}

}  // namespace

// One that cannot allow moving a file between folders is used only as a last resort.
bool Abilities::uses_landlock() const {
  return landlock_abi >= (mounts ? abi_that_allows_moving : 1);
}

landlock::Options Abilities::landlock_options() const {
  return {.abi = landlock_abi, .under_mounts = mounts};
}

seccomp::Options Abilities::seccomp_options() const {
  return {.refuse_internet_sockets = !mounts,
          .refuse_unix_sockets = !mounts && landlock_abi < abi_that_guards_sockets};
}

std::string what_is_not_shared(plan::Platform platform, Sharing sharing) {
  if (sharing == Sharing::namespaces) return {};
  if (platform == plan::Platform::macos)
    return "on macOS, its commands share a temporary folder and keep their processes, but cannot "
           "signal each other's, and listen only on published ports";
  return "without namespaces of vaultc's own, its commands share a temporary folder and keep their "
         "processes, but cannot reach or signal each other's";
}

bool has_gateway(const plan::Plan& plan, const Abilities& abilities) {
  const bool can_have_one =
      plan.platform == plan::Platform::macos || (abilities.mounts && abilities.own_namespaces);
  return can_have_one && !plan.hosts.is_closed();
}

plan::FidelityReport grade_child_rules(const plan::Plan& plan, const Abilities& abilities) {
  plan::Grade grade;
  if (!judges_starts(plan, abilities))
    grade = {plan::Fidelity::at_launch,
             "only the command itself is judged, and not what it starts"};
  plan::FidelityReport report;
  for (const access::RuleRef& rule : plan.child_rules)
    report.push_back({rule, grade.fidelity, grade.reason});
  return report;
}

plan::FidelityReport whole_fidelity(const plan::Plan& plan, const Abilities& abilities) {
  const auto with_child_rules = [&](plan::FidelityReport report) {
    std::ranges::move(grade_child_rules(plan, abilities), std::back_inserter(report));
    return report;
  };
  if (plan.platform == plan::Platform::windows) return with_child_rules(windows::fidelity(plan));
  std::vector<plan::FidelityReport> layers;
  if (plan.platform == plan::Platform::macos) {
    layers.push_back(seatbelt::fidelity(plan, true));
  } else {
    if (abilities.mounts) layers.push_back(bwrap::fidelity(plan, has_gateway(plan, abilities)));
    if (abilities.uses_landlock())
      layers.push_back(landlock::fidelity(plan, abilities.landlock_options()));
    if (abilities.seccomp) layers.push_back(seccomp::fidelity(plan, abilities.seccomp_options()));
  }
  layers.push_back(grade_rules(plan, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::variable) return {};
    if (rule.amounts != nullptr) return grade_limits(*rule.amounts, plan.platform, abilities);
    return {plan::Fidelity::not_enforced, "no layer is there to do it"};
  }));
  return with_child_rules(combine(layers));
}

std::string what_is_weaker(const plan::Plan& plan, const Abilities& abilities) {
  std::vector<std::string> gaps;
  if (!abilities.mounts) {
    gaps.push_back(gaps_without_mounts(abilities));
  } else {
    if (!abilities.fresh_proc)
      gaps.emplace_back("without a fresh /proc, other processes can be seen");
    if (!abilities.uses_landlock())
      gaps.emplace_back("without Landlock, only mounts confine files");
    if (!abilities.own_namespaces && !plan.hosts.is_closed())
      gaps.emplace_back("without namespaces of vaultc's own, no host can be reached");
  }
  if (!abilities.seccomp) gaps.emplace_back("without seccomp, no system call is filtered");
  if (!plan.child_rules.empty() && !judges_starts(plan, abilities))
    gaps.emplace_back(
        "programs cannot be judged as they start here, so `children = True` holds only at launch");
  return join(gaps, "; ");
}

}  // namespace vaultc::recipe
