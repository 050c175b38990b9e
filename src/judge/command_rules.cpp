#include "judge/command_rules.hpp"

namespace vaultc::judge {

using policy::CommandRule;
using policy::Decision;
using policy::Pattern;
using programs::Invocation;
using programs::Match;
using shell::Word;

CommandRules::CommandRules(const policy::Policy& policy, std::string home)
    : policy_(policy),
      home_(std::move(home)),
      index_(policy.commands),
      ask_about_pushes_(std::ranges::any_of(policy.commands, programs::asks_what_is_updated,
                                            &CommandRule::pattern)) {}

// An exception to an allow is a restriction, and sees through spellings as one.
bool CommandRules::is_taken_from_allow(const Pattern& exception,
                                       const Invocation& invocation) const {
  const Match match = invocation.may_read_as(exception, home_);
  if (match != Match::possible) return match == Match::certain;
  const std::optional<std::vector<Word>> paths = with_globs_as_paths(invocation);
  return !paths ||
         Invocation(*paths, policy_.executables).may_read_as(exception, home_) != Match::no;
}

Match CommandRules::meets(const CommandRule& restriction, const Invocation& invocation,
                          bool is_tainted, const programs::Checkout* checkout) const {
  const Match match = invocation.may_read_as(restriction.pattern, home_, checkout);
  if (match == Match::no || is_tainted) return match;
  const auto is_written = [&](const Pattern& pattern) { return invocation.is_written_as(pattern); };
  return std::ranges::any_of(restriction.unless, is_written) ? Match::no : match;
}

std::vector<RuleMatch> CommandRules::restricting(const Invocation& invocation, bool only_children,
                                                 const programs::Checkout* checkout) const {
  std::vector<RuleMatch> matches;
  for (const std::uint32_t index : index_.candidates(invocation)) {
    const CommandRule& rule = policy_.commands[index];
    if (rule.decision == Decision::allow || (only_children && !rule.children)) continue;
    if (const Match match = meets(rule, invocation, false, checkout); match != Match::no)
      matches.push_back({.rule = &rule, .match = match});
  }
  return matches;
}

std::vector<RuleMatch> CommandRules::matching(const Invocation& invocation, bool is_tainted,
                                              const programs::Checkout* checkout) const {
  const auto is_taken = [&](const Pattern& exception) {
    return is_taken_from_allow(exception, invocation);
  };
  std::vector<RuleMatch> matches;
  for (const std::uint32_t index : index_.candidates(invocation)) {
    const CommandRule& rule = policy_.commands[index];
    if (rule.decision == Decision::allow) {
      if (!is_tainted && invocation.is_written_as(rule.pattern) &&
          std::ranges::none_of(rule.unless, is_taken))
        matches.push_back({.rule = &rule});
      continue;
    }
    if (const Match match = meets(rule, invocation, is_tainted, checkout); match != Match::no)
      matches.push_back({.rule = &rule, .match = match});
  }
  return matches;
}

std::vector<RuleMatch> CommandRules::spelling(std::span<const shell::Assignment> assignments,
                                              programs::Words words, bool is_tainted) const {
  if (assignments.empty()) return {};
  std::vector<Word> all;
  for (const shell::Assignment& assignment : assignments)
    all.push_back(
        {.kind = assignment.value.kind, .text = assignment.name + "=" + assignment.value.text});
  all.insert(all.end(), words.begin(), words.end());
  const auto fits = [&](const Pattern& pattern) {
    return programs::matches_literally(pattern, all);
  };

  std::vector<RuleMatch> matches;
  for (const std::uint32_t index :
       index_.candidates(programs::program_key(all[0].text), {all[1].text})) {
    const CommandRule& rule = policy_.commands[index];
    const auto is_spelt = [&](const Word& word) { return rule.pattern.spells(word.text); };
    const bool may_allow =
        !is_tainted && std::ranges::all_of(std::span(all).first(assignments.size()), is_spelt);
    const bool applies = rule.decision == Decision::allow ? may_allow : is_spelt(all[0]);
    if (applies && fits(rule.pattern) && std::ranges::none_of(rule.unless, fits))
      matches.push_back({.rule = &rule});
  }
  return matches;
}

}  // namespace vaultc::judge
