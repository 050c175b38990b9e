#include "lint/quick_judge.hpp"

#include <unordered_map>

#include "base/text.hpp"

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;
using policy::Element;
using policy::Fit;
using policy::Policy;

// Up to this many rules for one command, sieving costs more than it saves.
constexpr std::size_t crowd_size = 100;

bool is_crowded(const Policy& policy) {
  std::size_t for_any_program = policy.conditions.size();
  std::size_t most_for_one = 0;
  std::unordered_map<std::string, std::size_t> counts;
  for (const CommandRule& rule : policy.commands) {
    const Element& program = rule.pattern.elements[0];
    if (program.literals.empty() || !program.wildcards.empty()) ++for_any_program;
    for (const std::string& word : program.literals)
      most_for_one = std::max(most_for_one, ++counts[word]);
  }
  return for_any_program + most_for_one > crowd_size;
}

// A glob may match any word that is not known, even one whose start is.
CommandRule unknown_word_trap() {
  const Element nothing_known{.wildcards = {policy::Wildcard::glob("a word that no command has")}};
  const policy::Pattern pattern{.elements = {{.kind = Element::Kind::any_arg},
                                             {.kind = Element::Kind::any_args},
                                             nothing_known}};
  return {{.decision = Decision::prompt}, pattern};
}

// From these a shell, or Git in a refspec, may make words that the text does not hold.
bool may_build_words(const std::string& word) {
  return word.find_first_of("$`*?{") != std::string::npos;
}

}  // namespace

judge::Judge plain_judge(const Policy& policy, const compile::ProjectContext& context) {
  return {
      policy,
      {.workspace = context.workspace, .working_folder = context.workspace, .home = context.home}};
}

std::vector<const CommandRule*> originals_of(const Policy& policy) {
  std::unordered_map<std::string, const CommandRule*> by_meaning;
  std::vector<const CommandRule* const*> slots;
  for (const CommandRule& rule : policy.commands) {
    const std::string meaning = summary(rule) + (rule.pattern.ignore_case ? "i" : "") +
                                std::to_string(static_cast<int>(rule.standing));
    const CommandRule*& original = by_meaning[meaning];
    if (original == nullptr || rule.call.source->is_embedded()) original = &rule;
    slots.push_back(&original);
  }
  std::vector<const CommandRule*> originals(slots.size());
  std::ranges::transform(slots, originals.begin(), [](const auto* slot) { return *slot; });
  return originals;
}

QuickJudge::QuickJudge(const Policy& policy, const compile::ProjectContext& context)
    : policy_(policy), context_(context), whole_(plain_judge(policy, context)) {
  if (!is_crowded(policy)) return;
  std::vector<Sieve::Entry> entries;
  const std::vector<const CommandRule*> originals = originals_of(policy);
  for (std::size_t at = 0; at < originals.size(); ++at) {
    const CommandRule& rule = policy.commands[at];
    if (originals[at] != &rule) continue;
    rules_.push_back(&rule);
    entries.push_back({.pattern = &rule.pattern, .is_loose = rule.decision != Decision::allow});
  }
  for (const policy::Pattern& condition : policy.conditions)
    entries.push_back({.pattern = &condition, .is_loose = true});
  sieve_.emplace(entries, context.home);

  few_.defaults = policy.defaults;
  few_.executables = policy.executables;
  if (!policy.hosts.empty()) {
    policy::HostRule every_host{policy.hosts[0]};
    every_host.decision = Decision::forbidden;
    every_host.host = {};
    every_host.ports.ranges = {{.first = 1, .last = UINT16_MAX}};
    every_host.unless.clear();
    every_host.when.reset();
    few_.hosts.push_back(std::move(every_host));
  }
}

std::optional<QuickJudge::Answer> QuickJudge::answer_from_few_rules(Sieve& sieve,
                                                                    const Command& command) {
  if (std::ranges::any_of(command, may_build_words)) return std::nullopt;
  std::vector<const CommandRule*> rules;
  std::vector<std::size_t> conditions;
  few_.commands.clear();
  few_.conditions.clear();
  for (const std::size_t index : sieve.candidates(command)) {
    if (index < rules_.size()) {
      few_.commands.push_back(*rules.emplace_back(rules_[index]));
    } else {
      few_.conditions.push_back(policy_.conditions[conditions.emplace_back(index - rules_.size())]);
    }
  }
  few_.commands.push_back(unknown_word_trap());

  Answer result{.verdict = plain_judge(few_, context_).command(command)};
  for (judge::CommandVerdict& part : result.verdict.commands) {
    for (judge::Reason& reason : part.reasons) {
      if (reason.kind == judge::Reason::Kind::host || reason.command_rule == &few_.commands.back())
        return std::nullopt;
      if (reason.command_rule != nullptr)
        reason.command_rule = rules[reason.command_rule - few_.commands.data()];
    }
  }
  for (std::size_t at = 0; at < result.verdict.conditions.size(); ++at) {
    const Fit fit = result.verdict.conditions[at];
    if (fit == Fit::mixed) return std::nullopt;  // whether that asks depends on what it grants
    if (fit != Fit::none) result.fits.emplace_back(conditions[at], fit);
  }
  return result;
}

QuickJudge::Answer QuickJudge::answer(const Command& command) {
  if (sieve_) {
    if (std::optional<Answer> quick = answer_from_few_rules(*sieve_, command))
      return std::move(*quick);
  }
  Answer result{.verdict = whole_.command(command)};
  for (std::size_t at = 0; at < result.verdict.conditions.size(); ++at) {
    if (result.verdict.conditions[at] != Fit::none)
      result.fits.emplace_back(at, result.verdict.conditions[at]);
  }
  return result;
}

}  // namespace vaultc::lint
