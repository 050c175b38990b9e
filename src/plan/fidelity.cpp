#include "plan/fidelity.hpp"

namespace vaultc::plan {

using access::Decision;

namespace {

Grade grade_exception(const Plan& plan, const access::PathEntry& entry,
                      const access::PathPattern& exception) {
  const bool may_meet =
      entry.pattern.may_reach_into(exception.root) || exception.may_reach_into(entry.pattern.root);
  const bool is_placed = !exception.is_glob() && plan.place_at(exception.root) != nullptr;
  if (!may_meet || is_placed) return {};
  if (entry.decision == Decision::allow)
    return {Fidelity::at_launch, "`unless` covers the files that exist when the command starts"};
  return {Fidelity::stricter, "`unless` opens only the files that exist when the command starts"};
}

bool is_closed_anyway(const Plan& plan, const access::PathEntry& entry) {
  if (entry.decision != Decision::prompt ||
      entry.access != access::AccessSet{access::Access::write})
    return false;
  const Place* place = plan.place_of(entry.pattern.root);
  return place != nullptr && !place->can(access::Access::write);
}

Grade grade_entry(const Plan& plan, const access::PathEntry& entry) {
  const bool is_grant = entry.decision == Decision::allow;
  if (entry.pattern.is_glob())
    return {Fidelity::at_launch, "a glob covers the files that exist when the command starts"};
  if (entry.links == access::Links::fixed) return {};  // another entry has its real path
  if (entry.links == access::Links::replaceable && is_grant)
    return {Fidelity::stricter, "a grant follows no link that a command could have made"};
  if (entry.links == access::Links::replaceable)
    return {Fidelity::at_launch, "it covers where its link leads when the command starts"};

  Grade grade;
  if (entry.decision == Decision::prompt)
    grade = {Fidelity::stricter, "it was not approved, so it stays closed"};
  if (plan.place_at(entry.pattern.root) == nullptr && !is_closed_anyway(plan, entry))
    return {Fidelity::at_launch, "the path does not exist yet"};
  if (!entry.rule->is_written()) return grade;
  for (const access::PathPattern& exception : entry.unless)
    grade = worse(grade, grade_exception(plan, entry, exception));
  return grade;
}

Grade grade_scratch(const Plan& plan, const access::PathEntry& entry) {
  const std::string& folder = entry.pattern.root;
  const Place* place = plan.place_of(folder);
  if (place != nullptr && place->can(access::Access::write)) return {};
  const bool is_covered_in_part = std::ranges::any_of(
      plan.scratch_folders, [&](const std::string& part) { return is_within(part, folder); });
  return {Fidelity::stricter,
          is_covered_in_part
              ? "a layer cannot cover a mount, so only the folders beside it have one"
              : "it is read-only, since only `run` makes a layer, with Linux's overlays"};
}

}  // namespace

Grade worse(const Grade& first, const Grade& second) {
  return second.fidelity > first.fidelity ? second : first;
}

std::string_view name_of(Fidelity fidelity) {
  constexpr std::string_view names[] = {"exact", "stricter", "sampled", "at-launch",
                                        "not-enforced"};
  return names[static_cast<int>(fidelity)];
}

FidelityReport grade_rules(const Plan& plan, Graded graded,
                           const std::function<Grade(const PlannedRule&)>& grade) {
  FidelityReport report;
  for (const PlannedRule& rule : rules_of(plan)) {
    if (graded == Graded::written_rules && !rule.rule->is_written()) continue;
    Grade given = grade(rule);
    // To a back end it is a grant of reading, and to say so would claim too much or too little.
    const bool is_scratch = !rule.paths.empty() && rule.paths[0]->is_scratch;
    if (is_scratch &&
        (given.fidelity != Fidelity::not_enforced || plan.platform == Platform::windows)) {
      if (rule.paths[0]->unless.empty() || plan.platform == Platform::windows) given = {};
      for (const access::PathEntry* entry : rule.paths)
        given = worse(given, grade_scratch(plan, *entry));
    }
    report.push_back({rule.rule, given.fidelity, std::move(given.reason)});
  }
  return report;
}

Grade grade_at_launch(const Plan& plan, const PlannedRule& rule) {
  Grade grade;
  for (const access::PathEntry* entry : rule.paths) grade = worse(grade, grade_entry(plan, *entry));
  return grade;
}

FidelityReport combine(std::span<const FidelityReport> layers) {
  FidelityReport whole = layers.front();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const bool may_permit = whole[at].rule->decision != Decision::forbidden;
    const auto rank = [&](const RuleFidelity& line) {
      constexpr int overrides_all = -1;
      const bool withholds = may_permit && line.fidelity == Fidelity::stricter;
      return withholds ? overrides_all : static_cast<int>(line.fidelity);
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
