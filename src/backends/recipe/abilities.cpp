#include "backends/recipe/abilities.hpp"

#include "backends/bwrap/bwrap.hpp"
#include "backends/recipe/limit_grades.hpp"
#include "backends/recipe/run_grades.hpp"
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
  if (abilities.landlock_abi < abi_that_allows_moving)
    gaps += ", no file can be renamed into another folder";
  return gaps +
         (abilities.seccomp ? ", and there is no network" : ", and the network is not closed");
}

bool restricts_nothing_yet(const plan::Plan& plan, const plan::PlannedRule& rule) {
  const auto is_plain_restriction = [](const access::PathEntry* entry) {
    return entry->decision != access::Decision::allow && entry->links == access::Links::none;
  };
  const auto is_restricted = [&](const plan::Place& place) {
    const auto is_this_rules = [&](const access::PathEntry* entry) {
      return entry->rule == rule.rule;
    };
    const bool is_exception =
        place.can(access::Access::write) && place.can(access::Access::execute);
    return (contains(place.rules, rule.rule) && !is_exception) ||
           std::ranges::any_of(plan.files.covering(place.path), is_this_rules);
  };
  return !rule.paths.empty() && std::ranges::all_of(rule.paths, is_plain_restriction) &&
         std::ranges::none_of(plan.places, is_restricted);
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
  return "its commands share a temporary folder and keep their processes, but cannot reach or "
         "signal each other's, and share no scratch layer; `vaultc doctor` says why";
}

bool has_gateway(const plan::Plan& plan, const Abilities& abilities) {
  const bool can_have_one =
      plan.platform == plan::Platform::macos || (abilities.mounts && abilities.own_namespaces);
  return can_have_one && !plan.hosts.is_closed();
}

bool can_hand_over_listener(const access::Syscalls& syscalls) {
  return syscalls.decide("sendmsg").decision == access::Decision::allow;
}

bool judges_starts(const plan::Plan& plan, const Abilities& abilities) {
  return plan.platform == plan::Platform::gnu_linux && abilities.seccomp && abilities.listener &&
         can_hand_over_listener(plan.syscalls);
}

plan::FidelityReport whole_fidelity(const plan::Plan& plan, const Abilities& abilities,
                                    plan::Graded graded) {
  const auto with_run_rules = [&](plan::FidelityReport report,
                                  const std::optional<Abilities>& run) {
    std::ranges::move(grade_run_rules(plan, run), std::back_inserter(report));
    return report;
  };
  // There it is vault-exec that starts the command.
  if (plan.platform == plan::Platform::windows)
    return with_run_rules(windows::fidelity(plan, graded), std::nullopt);
  std::vector<plan::FidelityReport> layers;
  if (plan.platform == plan::Platform::macos) {
    layers.push_back(seatbelt::fidelity(plan, true, graded));
  } else {
    if (abilities.mounts)
      layers.push_back(bwrap::fidelity(plan, has_gateway(plan, abilities), {}, graded));
    if (abilities.uses_landlock())
      layers.push_back(landlock::fidelity(plan, abilities.landlock_options(), graded));
    if (abilities.seccomp)
      layers.push_back(seccomp::fidelity(plan, abilities.seccomp_options(), graded));
  }
  layers.push_back(grade_rules(plan, graded, [&](const plan::PlannedRule& rule) -> plan::Grade {
    if (rule.kind == plan::RuleKind::variable) return {};
    if (rule.amounts != nullptr) return grade_limits(*rule.amounts, plan.platform, abilities);
    // Mounts too would cover only what exists at launch, so a machine without them is no worse.
    if (!abilities.mounts && rule.rule->is_written() && restricts_nothing_yet(plan, rule))
      return {plan::Fidelity::at_launch, "it matches no file yet, and would not cover a later one"};
    return {plan::Fidelity::not_enforced, "no layer is there to do it"};
  }));
  return with_run_rules(combine(layers), abilities);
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
  // That is only stricter, so it is not worth a line by itself.
  if (!gaps.empty() && !abilities.overlays &&
      std::ranges::any_of(plan.files.entries(), &access::PathEntry::is_scratch))
    gaps.emplace_back("scratch folders are read-only");
  if (plan.platform == plan::Platform::macos && !plan.published_ports.empty())
    gaps.emplace_back(
        "on macOS, other machines can reach a published port too, if its server listens on every "
        "address");
  if (std::ranges::any_of(plan.command_duties, &plan::CommandDuty::children) &&
      !judges_starts(plan, abilities))
    gaps.emplace_back(
        "programs cannot be judged as they start here, so `children = True` holds only at launch");
  return join(gaps, "; ");
}

}  // namespace vaultc::recipe
