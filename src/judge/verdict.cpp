#include "judge/verdict.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::judge {

void CommandVerdict::add(Reason reason) {
  decision = strictest(decision, reason.decision);
  if (reasons.empty() || reasons.back() != reason) reasons.push_back(std::move(reason));
}

Verdict settled(Verdict verdict) {
  // Among equals, what is said of hosts comes last.
  const auto rank = [](const Reason& reason) {
    return std::pair(reason.decision,
                     reason.kind != Reason::Kind::host && reason.kind != Reason::Kind::note);
  };
  std::erase_if(verdict.commands,
                [](const CommandVerdict& command) { return command.reasons.empty(); });
  verdict.decision = Decision::allow;
  for (CommandVerdict& command : verdict.commands) {
    if (command.reasons.size() > 1) std::ranges::stable_sort(command.reasons, std::greater{}, rank);
    verdict.decision = strictest(verdict.decision, command.decision);
  }
  return verdict;
}

const Conditions& host_conditions_of(const Verdict& verdict, std::string_view command) {
  if (verdict.terms.host_scopes.empty()) return verdict.conditions;
  const auto found = std::ranges::find(verdict.commands, command, &CommandVerdict::text);
  return verdict.terms
      .host_scopes[found == verdict.commands.end() ? neighbours_scope : found->scope];
}

access::RuleRef rule_of(const Reason& reason) {
  return reason.command_rule == nullptr
             ? reason.access_rule
             : describe(*reason.command_rule, summary(*reason.command_rule));
}

std::string explain(const CommandVerdict& command, const Reason& reason) {
  std::string text = "`" + shorten(command.text) + "` ";
  const access::RuleRef rule = rule_of(reason);
  if (reason.kind == Reason::Kind::fallback) {
    text += format_text("matches no rule, and the default is {}", name_of(reason.decision));
  } else if (rule) {
    constexpr std::string_view verbs[] = {"allowed by", "held for approval by", "forbidden by"};
    text += format_text("{}{} {}{}", reason.message.empty() ? "is " : reason.message + ", ",
                        verbs[static_cast<int>(rule->decision)], rule->is_written() ? "" : "the ",
                        rule->place());
  } else {
    text += reason.message;
  }
  return printable(text);
}

std::string explain(const Verdict& verdict) {
  constexpr std::size_t line_limit = 10;
  std::vector<std::string> lines;
  for (const CommandVerdict& command : verdict.commands) {
    for (const Reason& reason : command.reasons) {
      if (reason.decision != verdict.decision || reason.kind == Reason::Kind::note) continue;
      if (lines.size() == line_limit) return join(lines, "\n") + "\n...and more";
      const access::RuleRef rule = rule_of(reason);
      std::string line =
          explain(command, reason) +
          (rule && !rule->justification.empty() ? ": " + printable(rule->justification) : ".");
      if (!contains(lines, line)) lines.push_back(std::move(line));
    }
  }
  return join(lines, "\n");
}

}  // namespace vaultc::judge
