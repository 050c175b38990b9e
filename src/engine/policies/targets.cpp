#include "engine/policies/targets.hpp"

#include <algorithm>
#include <vector>
#include "agents/codex_export.hpp"
#include "backends/bwrap/bwrap.hpp"
#include "backends/nftables/nftables.hpp"
#include "backends/recipe/abilities.hpp"
#include "backends/recipe/run_grades.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "backends/windows/windows.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc::engine {
namespace {

plan::Fidelity fidelity_of(agents::ExportedRule::Fate fate) {
  using Fate = agents::ExportedRule::Fate;
  switch (fate) {
    case Fate::kept: return plan::Fidelity::exact;
    case Fate::stricter: return plan::Fidelity::stricter;
    case Fate::at_launch: return plan::Fidelity::at_launch;
    case Fate::lost: break;
  }
  return plan::Fidelity::not_enforced;
}

}  // namespace

Target target_named(std::string_view name) {
  const std::vector<std::string_view> names = split(target_names, '|');
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error(ErrorCode::usage, "there is no target " + shorten(name));
  return static_cast<Target>(found - names.begin());
}

std::optional<plan::Platform> platform_of(Target target) {
  switch (target) {
    case Target::plan:
    case Target::codex: break;
    case Target::seccomp:
    case Target::landlock:
    case Target::bwrap:
    case Target::nftables: return plan::Platform::gnu_linux;
    case Target::seatbelt: return plan::Platform::macos;
    case Target::windows: return plan::Platform::windows;
  }
  return std::nullopt;
}

plan::FidelityReport own_fidelity(Target target, const plan::Plan& plan,
                                  const policy::Policy& policy, bool with_allows) {
  plan::FidelityReport report;
  switch (target) {
    case Target::plan:
    case Target::codex: return whole_fidelity(target, plan, policy, with_allows);
    case Target::seccomp: report = seccomp::fidelity(plan); break;
    case Target::landlock: report = landlock::fidelity(plan); break;
    case Target::bwrap: report = bwrap::fidelity(plan); break;
    case Target::nftables: report = nftables::fidelity(plan); break;
    case Target::seatbelt: report = seatbelt::fidelity(plan); break;
    case Target::windows: report = windows::fidelity(plan); break;
  }
  std::ranges::move(recipe::grade_run_rules(plan, std::nullopt), std::back_inserter(report));
  return report;
}

plan::FidelityReport whole_fidelity(Target target, const plan::Plan& plan,
                                    const policy::Policy& policy, bool with_allows) {
  if (target != Target::codex) return recipe::whole_fidelity(plan);
  plan::FidelityReport report;
  for (const agents::ExportedRule& line : agents::export_for_codex(policy, with_allows).rules)
    report.push_back({line.rule, fidelity_of(line.fate), line.reason});
  return report;
}

}  // namespace vaultc::engine
