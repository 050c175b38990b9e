#include <tuple>

#include "base/format.hpp"
#include "base/text.hpp"
#include "lint/checks.hpp"

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;

// Whether some command meets both. One of the two is matched as written, and the other loosely.
bool may_overlap(const policy::Pattern& written, const policy::Pattern& loose,
                 const policy::Policy& policy) {
  const auto meets_program = [&](const std::string& word) {
    return loose.elements[0].matches(word) ||
           std::ranges::count(loose.elements[0].literals, programs::program_key(word),
                              programs::program_key) > 0;
  };
  if (is_literal(written.elements[0]) &&
      std::ranges::none_of(written.elements[0].literals, meets_program))
    return false;
  if (!is_literal(written) || !is_literal(loose)) return true;
  const CommandRule probe{.pattern = loose};
  for (const Command& start : instances_of(written, 64)) {
    for (const Command& rest : instances_of(loose, 16)) {
      for (auto from = rest.end(); from != rest.begin(); --from) {
        Command command = start;
        if (!written.exact) command.insert(command.end(), from, rest.end());
        if (judge::matches_some_reading(probe, command, policy)) return true;
      }
    }
  }
  return false;
}

// Whether an exception to a restriction takes anything away from it.
bool refines(const policy::Pattern& exception, const CommandRule& rule,
             const policy::Policy& policy) {
  if (!may_overlap(exception, rule.pattern, policy)) return false;
  // For a program that vaultc does not know, `tool b a` is a reading of `tool a`; nobody means
  // that.
  if (exception.elements.size() < 2 || rule.pattern.elements.size() < 2) return true;
  const policy::Element& own = rule.pattern.elements[1];
  const policy::Element& other = exception.elements[1];
  const auto is_option = [](const std::string& word) { return word.starts_with('-'); };
  return own.literals.empty() || other.literals.empty() || !other.wildcards.empty() ||
         std::ranges::any_of(own.literals, is_option) ||
         std::ranges::any_of(other.literals, [&](const std::string& word) {
           return is_option(word) || own.matches(word);
         });
}

void check_exceptions(Inspection& inspection, const CommandRule& rule) {
  for (const policy::Pattern& exception : rule.unless) {
    const std::vector<policy::Element>& own = rule.pattern.elements;
    if (!exception.exact && exception.elements.size() <= own.size() &&
        std::equal(exception.elements.begin(), exception.elements.end(), own.begin())) {
      inspection.report(rule.call, ErrorCode::shadowed,
                        format_text("{} excepts the very command that this rule names",
                                    shorten(exception.text())),
                        "name something narrower in `unless`");
    }
    const bool excepts = rule.decision == Decision::allow
                             ? may_overlap(rule.pattern, exception, inspection.policy)
                             : refines(exception, rule, inspection.policy);
    if (excepts) continue;
    inspection.report(
        rule.call, ErrorCode::idle_unless,
        format_text("{} excepts nothing that this rule covers", shorten(exception.text())),
        "write the whole command in `unless`, from the program on");
  }
}

// Says of each rule whether it only repeats another.
std::vector<bool> report_repeats(Inspection& inspection) {
  const std::vector<const CommandRule*> originals = originals_of(inspection.policy);
  std::vector<bool> is_repeat(originals.size());
  for (std::size_t index = 0; index < originals.size(); ++index) {
    const CommandRule& rule = inspection.policy.commands[index];
    is_repeat[index] = originals[index] != &rule;
    if (!is_repeat[index]) continue;
    const std::vector<Command> examples = instances_of(rule.pattern, 1);
    report_covered(inspection, rule, *originals[index], examples.empty() ? Command{} : examples[0]);
  }
  return is_repeat;
}

}  // namespace

void check_idle_commands(Inspection& inspection) {
  const policy::Policy& policy = inspection.policy;
  std::vector<bool> is_idle(policy.commands.size());
  if (inspection.judge.is_sieving()) is_idle = report_repeats(inspection);
  CommandSpace space(inspection.settings.context.home);
  for (std::size_t index = 0; index < policy.commands.size(); ++index) {
    if (!is_idle[index]) space.add(policy.commands[index]);
  }
  // From the last to the first, so that of two equal rules the later is the one reported.
  for (std::size_t index = policy.commands.size(); index-- > 0;) {
    const CommandRule& rule = policy.commands[index];
    if (is_idle[index] || rule.call.source->is_embedded()) continue;
    check_exceptions(inspection, rule);
    const auto covers = [&](const CommandRule& other) {
      return &other != &rule && !is_idle[&other - policy.commands.data()] &&
             other.decision >= rule.decision && (other.children || !rule.children) &&
             (!other.is_undoable || rule.is_undoable || rule.decision == Decision::allow);
    };
    const CommandRule* mildest = nullptr;
    Command example;
    const auto stands_alone = [&](const Command& command) {
      const CommandRule* cover = nullptr;
      bool matches = false;
      for (const judge::CommandVerdict& part : inspection.judge.verdict(command).commands) {
        for (const judge::Reason& reason : part.reasons) {
          if (reason.kind != judge::Reason::Kind::rule) continue;
          matches |= reason.command_rule == &rule;
          // A rule on what a wrapper goes on to run does not stand in for one on the wrapper.
          const bool is_alike = reason.message.empty() || reason.decision != Decision::allow;
          if (cover == nullptr && covers(*reason.command_rule) && is_alike)
            cover = reason.command_rule;
        }
      }
      if (matches && cover != nullptr &&
          (mildest == nullptr || cover->decision < mildest->decision))
        std::tie(mildest, example) = std::pair(cover, command);
      return matches && cover == nullptr;
    };
    const Witnesses result = space.search({.rule = rule,
                                           .is_witness = stands_alone,
                                           .matters = covers,
                                           .settles = covers,
                                           .depth = Depth::proof});
    if (!result.found.empty() || !result.is_certain || mildest == nullptr) continue;
    is_idle[index] = true;
    report_covered(inspection, rule, *mildest, std::move(example));
  }
}

}  // namespace vaultc::lint
