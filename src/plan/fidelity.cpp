#include "plan/fidelity.hpp"

namespace vaultc::plan {

using access::Decision;

std::string_view name_of(Fidelity fidelity) {
  constexpr std::string_view names[] = {"exact", "stricter", "at-launch", "not-enforced"};
  return names[static_cast<int>(fidelity)];
}

FidelityReport grade_rules(const Plan& plan,
                           const std::function<Grade(const PlannedRule&)>& grade) {
  FidelityReport report;
  for (const PlannedRule& rule : rules_of(plan)) {
    Grade given = grade(rule);
    report.push_back({rule.rule, given.fidelity, std::move(given.reason)});
  }
  return report;
}

Grade grade_at_launch(const Plan& plan, const PlannedRule& rule) {
  bool exists = rule.paths.empty();
  for (const access::PathEntry* entry : rule.paths) {
    if (entry->pattern.is_glob())
      return {Fidelity::at_launch, "a glob covers the files that exist when the command starts"};
    const Place* place = plan.place_of(entry->pattern.root);
    exists = exists || (place != nullptr && place->path == entry->pattern.root);
    if (entry->decision == Decision::prompt)
      return {Fidelity::stricter, "it was not approved, so it stays closed"};
  }
  if (!exists) return {Fidelity::at_launch, "the path does not exist yet"};
  return {};
}

FidelityReport combine(std::span<const FidelityReport> layers) {
  FidelityReport whole = layers.front();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const bool may_permit = whole[at].rule->decision != Decision::forbidden;
    const auto rank = [&](const RuleFidelity& line) {
      return may_permit && line.fidelity == Fidelity::stricter ? -1
                                                               : static_cast<int>(line.fidelity);
    };
    for (const FidelityReport& layer : layers) {
      if (rank(layer[at]) < rank(whole[at])) whole[at] = layer[at];
    }
  }
  return whole;
}

FidelityReport unenforced(const FidelityReport& report) {
  FidelityReport missed = report;
  std::erase_if(missed, [](const RuleFidelity& line) {
    return line.fidelity != Fidelity::not_enforced || !line.rule->is_written();
  });
  return missed;
}

}  // namespace vaultc::plan
