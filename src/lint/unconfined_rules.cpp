// `lint` and `diff` for `unconfined_rule`.

#include <map>

#include "base/text.hpp"
#include "judge/judge.hpp"
#include "judge/unconfined.hpp"
#include "lint/checks.hpp"
#include "lint/comparison.hpp"
#include "lint/witness.hpp"

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;

constexpr std::size_t commands_for_one_rule = 16;

// From the strictest.
enum class Treatment : std::uint8_t { forbidden, confined, prompt, allow };

std::string name_of(Treatment treatment) {
  constexpr std::string_view names[] = {"forbidden", "confined", "prompt", "allow"};
  return std::string(names[static_cast<int>(treatment)]);
}

// By these rules alone.
Treatment treatment_of(const policy::Policy& policy, const Command& command) {
  if (judge::rules_that_let_out(policy, shell::known_words(command)).empty())
    return Treatment::confined;
  Decision decision = Decision::allow;
  for (const CommandRule& rule : policy.unconfined) {
    if (rule.decision > decision && judge::matches_some_reading(rule, command, policy))
      decision = rule.decision;
  }
  if (decision == Decision::forbidden) return Treatment::forbidden;
  return decision == Decision::prompt ? Treatment::prompt : Treatment::allow;
}

}  // namespace

void check_unconfined_rules(Inspection& inspection) {
  std::map<std::string, const CommandRule*> first_rules;
  for (const CommandRule& rule : inspection.policy.unconfined) {
    const auto [first, is_new] = first_rules.emplace(summary(rule), &rule);
    if (!is_new) {
      report_covered(inspection, rule, *first->second);
    } else if (rule.decision == Decision::allow && rule.pattern.elements.size() == 1) {
      inspection.report(rule.call, ErrorCode::broad_allow,
                        "this runs the program outside the sandbox, unasked, with any arguments",
                        "name its subcommand too, or leave the decision at \"prompt\"");
    }
  }
}

void compare_unconfined_rules(Comparison& both) {
  const auto meaning = [](const CommandRule& rule, const policy::Policy&) { return summary(rule); };
  for (const auto& [rule, side] : both.changed(&policy::Policy::unconfined, meaning)) {
    bool has_differed = false;
    for (const Command& command : instances_of(rule->pattern, commands_for_one_rule)) {
      const Treatment before = treatment_of(both.before, command);
      const Treatment after = treatment_of(both.after, command);
      if (before == after) continue;
      has_differed = true;
      both.note({.kind = Change::Kind::unconfined,
                 .subject = shell_join(command),
                 .old_value = name_of(before),
                 .new_value = name_of(after),
                 .is_looser = after > before});
    }
    // It may overlap with another rule on commands that neither has for a sample.
    if (!has_differed) both.doubt(*rule, summary(*rule));
  }
}

}  // namespace vaultc::lint
