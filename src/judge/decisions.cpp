// The rules that match any layer of a command are joined, and the default applies only if none
// does. Doubts, and restrictions that only may match, stand outside that join: they can raise the
// result, but never take the default's place.
//
// An edited policy has two versions, and each answers by itself. So no rule is ever asked "are you
// trusted?" here: it goes into an `access::Join` with its standing, and the join answers.

#include "judge/decisions.hpp"

#include <map>

#include "base/text.hpp"
#include "judge/grants.hpp"
#include "programs/only_reading.hpp"

namespace vaultc::judge {
namespace {

using policy::Element;
using policy::Fit;
using policy::Pattern;
using programs::Match;
using shell::Word;

std::string sample_word(const Element& element, programs::Words words) {
  if (element.kind != Element::Kind::one_of) return "...";
  for (const Word& word : words) {
    if (word.is_known() && element.matches(word.text)) return word.text;
  }
  return element.literals.empty() ? element.wildcards[0].text() : element.literals[0];
}

// The pattern as a command, choosing the alternatives that `words` use.
std::string as_command(const Pattern& pattern, programs::Words words) {
  std::vector<std::string> parts;
  parts.reserve(pattern.elements.size());
  for (const Element& element : pattern.elements) parts.push_back(sample_word(element, words));
  return shorten(join(parts, " "));
}

// Empty where the command shows it plainly.
std::string how_it_matches(const RuleMatch& found, const Layer& layer, bool is_outermost) {
  const Pattern& pattern = found.rule->pattern;
  const bool allows_reading = found.rule->decision == Decision::allow &&
                              programs::is_only_reading_mark(pattern.elements.back());
  if (allows_reading) return "only reads";
  if (is_outermost && programs::matches_literally(pattern, layer.words)) return "";
  const char* verb = found.match == Match::possible ? "may be `" : "reads as `";
  return verb + as_command(pattern, layer.words) + "`";
}

// An allow for `source` alone does not say which code may run.
bool spells_its_arguments(const std::vector<RuleMatch>& matches) {
  access::Join allows;
  for (const RuleMatch& found : matches) {
    if (found.rule->decision == Decision::allow && found.rule->pattern.elements.size() > 1)
      allows.add(Decision::allow, found.rule->standing);
  }
  return allows.result(access::Fallback::of(Decision::prompt)) == Decision::allow;
}

class Decider {
 public:
  Decider(const Trace& trace, const PreparedPolicy& prepared)
      : trace_(trace),
        prepared_(prepared),
        conditions_(prepared.policy.conditions),
        sure_matches_(conditions_.size()) {
    verdict_.conditions.resize(conditions_.size(), Fit::none);
    verdict_.commands.reserve(trace.commands.size());
  }

  Verdict run() && {
    for (const TracedCommand& command : trace_.commands) {
      verdict_.commands.push_back({.text = command.text, .decision = Decision::allow});
      decide(command);
      fit_conditions(command);
    }
    settle_conditions();
    return std::move(verdict_);
  }

 private:
  CommandVerdict& current() { return verdict_.commands.back(); }

  void decide(const TracedCommand& command) {
    join_ = {};
    for (const Layer& layer : command.layers) apply_rules(layer, &layer == command.layers.data());
    for (const std::string& doubt : command.doubts) add_doubt(doubt);
    if (!command.needs_no_rule) apply_enclosing_allows(command);

    const Decision decision = join_.result(
        command.needs_no_rule ? access::Fallback::of(Decision::allow) : prepared_.fallback);
    const bool is_explained = std::ranges::any_of(current().reasons, [&](const Reason& reason) {
      return reason.decision >= decision && reason.kind != Reason::Kind::possible;
    });
    current().decision = strictest(current().decision, decision);
    if (!is_explained && !command.needs_no_rule)
      current().add({.kind = Reason::Kind::fallback, .decision = decision});
  }

  void apply_rules(const Layer& layer, bool is_outermost) {
    for (const RuleMatch& found :
         prepared_.rules.spelling(layer.assignments, layer.words, layer.is_tainted_from_outside))
      apply(found, "");
    if (!layer.invocation) return;
    const std::vector<RuleMatch> matches =
        prepared_.rules.matching(*layer.invocation, layer.is_tainted);
    if (layer.hides_code && !spells_its_arguments(matches))
      add_doubt("runs code that the script does not show");
    for (const RuleMatch& found : matches) apply(found, how_it_matches(found, layer, is_outermost));
  }

  void apply(const RuleMatch& found, std::string message) {
    const CommandRule& rule = *found.rule;
    if (found.match == Match::possible) {
      verdict_.possibly_forbidden |= rule.decision == Decision::forbidden;
      current().add({.kind = Reason::Kind::possible,
                     .decision = Decision::prompt,
                     .message = std::move(message),
                     .command_rule = &rule});
      return;
    }
    join_.add(rule.decision, rule.standing);
    current().reasons.push_back(
        {.decision = rule.decision, .message = std::move(message), .command_rule = &rule});
  }

  // An allow that spells out a whole script covers each command in it.
  void apply_enclosing_allows(const TracedCommand& command) {
    for (std::optional<std::size_t> at = command.handover; at;) {
      const Handover& handover = trace_.handovers[*at];
      for (const CommandRule* rule : allows_spelling(*at))
        apply({.rule = rule}, "is part of a script that a rule spells out");
      at = trace_.commands[handover.command].handover;
    }
  }

  const std::vector<const CommandRule*>& allows_spelling(std::size_t handover_index) {
    const auto [entry, is_new] = allows_by_handover_.try_emplace(handover_index);
    if (!is_new) return entry->second;
    const Handover& handover = trace_.handovers[handover_index];
    for (const Reason& reason : verdict_.commands[handover.command].reasons) {
      const CommandRule* rule = reason.command_rule;
      if (rule != nullptr && rule->decision == Decision::allow &&
          rule->pattern.spells(handover.word))
        entry->second.push_back(rule);
    }
    return entry->second;
  }

  void add_doubt(const std::string& doubt) {
    const Decision decision =
        strictest(Decision::prompt, access::Join().result(prepared_.fallback));
    current().add({.kind = Reason::Kind::opaque, .decision = decision, .message = doubt});
    verdict_.possibly_forbidden |= prepared_.forbids_something;
    for (Fit& fit : verdict_.conditions) fit = std::max(fit, Fit::possible);
    ++counted_commands_;
  }

  Fit fit_of(const TracedCommand& command, const Pattern& condition) const {
    Fit fit = Fit::none;
    for (const Layer& layer : command.layers) {
      if (!layer.invocation) continue;
      if (!layer.is_tainted && layer.invocation->is_written_as(condition)) return Fit::all;
      if (layer.invocation->may_read_as(condition, prepared_.home) != Match::no)
        fit = Fit::possible;
    }
    return fit;
  }

  void fit_conditions(const TracedCommand& command) {
    if (!command.is_incidental) ++counted_commands_;
    for (std::size_t at = 0; at < conditions_.size(); ++at) {
      const Fit fit = fit_of(command, conditions_[at]);
      if (fit == Fit::all && !command.is_incidental) ++sure_matches_[at];
      verdict_.conditions[at] = std::max(verdict_.conditions[at], fit);
    }
  }

  void settle_conditions() {
    for (std::size_t at = 0; at < conditions_.size(); ++at) {
      if (verdict_.conditions[at] != Fit::all || sure_matches_[at] == counted_commands_) continue;
      const Grants grants = grants_when(prepared_.policy, at);
      verdict_.conditions[at] = grants == Grants::only_inside_scratch ? Fit::withheld : Fit::mixed;
      if (grants != Grants::more) continue;
      verdict_.commands.push_back(
          {.text = as_command(conditions_[at], {}), .decision = Decision::allow});
      current().add(
          {.kind = Reason::Kind::condition,
           .decision = Decision::prompt,
           .message =
               "has grants that would reach the script's other commands too; run it by itself"});
    }
  }

  const Trace& trace_;
  const PreparedPolicy& prepared_;
  const std::vector<Pattern>& conditions_;
  Verdict verdict_;
  access::Join join_;  // of the current command
  std::map<std::size_t, std::vector<const CommandRule*>> allows_by_handover_;
  std::vector<std::size_t> sure_matches_;  // for each condition, how many commands surely match
  std::size_t counted_commands_ = 0;
};

}  // namespace

PreparedPolicy::PreparedPolicy(const policy::Policy& its_policy, const std::string& its_home)
    : policy(its_policy),
      home(its_home),
      rules(its_policy, its_home),
      fallback(its_policy.command_fallback()),
      forbids_something(std::ranges::any_of(its_policy.commands, [](const CommandRule& rule) {
        return rule.decision == Decision::forbidden;
      })) {}

Verdict decide_commands(const Trace& trace, const PreparedPolicy& prepared) {
  return Decider(trace, prepared).run();
}

}  // namespace vaultc::judge
