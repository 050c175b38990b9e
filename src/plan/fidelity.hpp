#pragma once

// Each back end says how faithfully it enforces each rule, so nothing is ever silently weaker.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/plan.hpp"

namespace vaultc::plan {

// From best to worst.
enum class Fidelity : std::uint8_t { exact, stricter, sampled, at_launch, not_enforced };

std::string_view name_of(Fidelity fidelity);

struct RuleFidelity {
  access::RuleRef rule;
  Fidelity fidelity = Fidelity::not_enforced;
  std::string reason;  // where it is exact, empty or a caveat
};

// Which rules a report covers. Most are the base profile's, and none of those stops a launch.
enum class Graded : std::uint8_t { all_rules, written_rules };

// One line for each of `rules_of(plan)` that is graded, in that order. Lines for rules that only
// `run` applies may follow.
using FidelityReport = std::vector<RuleFidelity>;

struct Grade {
  Fidelity fidelity = Fidelity::exact;
  std::string reason;
};

// Of two that are alike, the first.
Grade worse(const Grade& first, const Grade& second);

FidelityReport grade_rules(const Plan& plan, Graded graded,
                           const std::function<Grade(const PlannedRule&)>& grade);

// For a back end that attaches rights to the files that exist at launch, and can express `rule`.
Grade grade_at_launch(const Plan& plan, const PlannedRule& rule);

// What layers achieve when applied together: the best for each rule, except that a layer which
// withholds part of a grant makes the whole stricter.
FidelityReport combine(std::span<const FidelityReport> layers);

// The written rules that nothing enforces; `run` refuses and `compile --strict` fails on any.
FidelityReport unenforced(const FidelityReport& report);

}  // namespace vaultc::plan
