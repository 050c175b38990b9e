#include "cli/targets.hpp"

#include "agents/codex_export.hpp"
#include "backends/recipe/abilities.hpp"

namespace vaultc::cli {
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

std::optional<plan::Platform> platform_of(std::string_view target) {
  if (target == "plan" || target == "codex") return std::nullopt;
  return target == "seatbelt"  ? plan::Platform::macos
         : target == "windows" ? plan::Platform::windows
                               : plan::Platform::gnu_linux;
}

plan::FidelityReport whole_fidelity(std::string_view target, const plan::Plan& plan,
                                    const policy::Policy& policy, bool with_allows) {
  if (target == "codex") {
    plan::FidelityReport report;
    for (const agents::ExportedRule& line : agents::export_for_codex(policy, with_allows).rules) {
      report.push_back({line.rule, fidelity_of(line.fate), line.reason});
    }
    return report;
  }
  return recipe::whole_fidelity(plan);
}

}  // namespace vaultc::cli
