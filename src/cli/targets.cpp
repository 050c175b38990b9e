#include "cli/targets.hpp"

#include "agents/codex_export.hpp"
#include "backends/recipe/abilities.hpp"

namespace vaultc::cli {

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
      using Fate = agents::ExportedRule::Fate;
      report.push_back({line.rule,
                        line.fate == Fate::kept       ? plan::Fidelity::exact
                        : line.fate == Fate::stricter ? plan::Fidelity::stricter
                                                      : plan::Fidelity::not_enforced,
                        line.reason});
    }
    return report;
  }
  return recipe::whole_fidelity(plan);
}

}  // namespace vaultc::cli
