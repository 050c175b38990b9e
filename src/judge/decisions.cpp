// The rules that match any layer of a command are joined, and the default applies only if none
// does. Doubts, and restrictions that only may match, stand outside that join: they can raise the
// result, but never take the default's place. Where the default is `allow` and a supervisor will
// see what really starts, they raise nothing, and are left to it.
//
// An edited policy has two versions, and each answers by itself. So no rule is ever asked "are you
// trusted?" here: it goes into an `access::Join` with its standing, and the join answers.

#include "judge/decisions.hpp"

#include <map>

#include "base/text.hpp"
#include "judge/checkouts.hpp"
#include "programs/only_reading.hpp"

namespace vaultc::judge {
namespace {

using policy::Element;
using policy::Pattern;
using programs::Match;
using shell::Word;

constexpr std::size_t checkouts_limit = 100;  // for one script; past it a branch is not known

std::string sample_word(const Element& element, programs::Words words) {
  if (element.kind != Element::Kind::one_of) return "...";
  for (const Word& word : words) {
    if (word.is_known() && element.matches(word.text)) return word.text;
  }
  // A rule may list many programs, and this one may be called by a path.
  if (std::string key = programs::program_key(words[0].text); element.matches(key)) return key;
  return element.literals.empty() ? element.wildcards[0].text() : element.literals[0];
}

// The pattern as a command, choosing the alternatives that `words` use.
std::string as_command(const Pattern& pattern, programs::Words words) {
  std::vector<std::string> parts;
  parts.reserve(pattern.elements.size());
  for (const Element& element : pattern.elements) parts.push_back(sample_word(element, words));
  return shorten(join(parts, " "));
}

// The shell does these itself, so no start would show them.
bool is_builtin(const Layer& layer) {
  constexpr std::string_view plain_builtins =
      "echo kill pwd type ulimit umask history disown fg bg dirs times suspend logout help caller";
  const std::string& name = layer.words[0].text;
  const programs::Program* program = programs::find_program(layer.invocation.value().key());
  return !contains(name, '/') &&
         (is_listed(plain_builtins, name) ||
          (program != nullptr && (program->effect != programs::Effect::not_builtin ||
                                  program->is(programs::Trait::builtin))));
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
  Decider(const Trace& trace, const PreparedPolicy& prepared, const Surroundings& surroundings,
          const Circumstances& circumstances)
      : trace_(trace),
        prepared_(prepared),
        surroundings_(surroundings),
        is_supervised_(circumstances.judges_starts),
        leaves_doubt_open_(is_supervised_ && prepared.allows_by_default()) {
    verdict_.commands.reserve(trace.commands.size());
  }

  Decided run() && {
    for (const TracedCommand& command : trace_.commands) {
      verdict_.commands.push_back({.text = command.text, .decision = Decision::allow});
      decide(command);
    }
    return {.verdict = std::move(verdict_), .has_doubt = has_doubt_};
  }

 private:
  CommandVerdict& current() { return verdict_.commands.back(); }

  void decide(const TracedCommand& command) {
    join_ = {};
    for (const Layer& layer : command.layers) apply_rules(command, layer);
    for (const std::string& doubt : command.doubts) add_doubt(doubt);
    if (!command.needs_no_rule) apply_enclosing_allows(command);

    const Decision decision = join_.result(
        command.needs_no_rule ? access::Fallback::of(Decision::allow) : prepared_.fallback);
    const bool is_explained = std::ranges::any_of(current().reasons, [&](const Reason& reason) {
      return reason.decision >= decision && reason.kind != Reason::Kind::possible &&
             reason.kind != Reason::Kind::note;
    });
    current().decision = strictest(current().decision, decision);
    if (!is_explained && !command.needs_no_rule)
      current().add({.kind = Reason::Kind::fallback, .decision = decision});
  }

  // Only where the text shows the folder, and that the branch stays as it is.
  std::optional<programs::Checkout> checkout_of(const Layer& layer) {
    const programs::Invocation& invocation = layer.invocation.value();
    if (!surroundings_.reads_checkouts || !prepared_.rules.ask_about_pushes() ||
        !is_git_push(invocation))
      return std::nullopt;
    if (!may_change_checkout_) may_change_checkout_ = may_change_checkout(trace_);
    const Folders& folders = layer.folders;
    if (*may_change_checkout_ || folders.may_be_elsewhere || folders.known.size() != 1 ||
        ++checkouts_read_ > checkouts_limit)
      return std::nullopt;
    return checkout_for(invocation, trace_.folders.path(folders.known[0]), {}, *surroundings_.disk,
                        prepared_.home);
  }

  // Whether the program's start will tell what the text does not.
  bool can_wait(const RuleMatch& found, const Layer& layer) const {
    const bool has_gaps = !std::ranges::all_of(layer.words, &Word::is_known) ||
                          programs::asks_what_is_updated(found.rule->pattern);
    return leaves_doubt_open_ && found.match == Match::possible && has_gaps && !is_builtin(layer);
  }

  void apply_rules(const TracedCommand& command, const Layer& layer) {
    for (const RuleMatch& found :
         prepared_.rules.spelling(layer.assignments, layer.words, layer.is_tainted_from_outside))
      apply(found, "");
    if (!layer.invocation) return;
    const std::optional<programs::Checkout> checkout = checkout_of(layer);
    const std::vector<RuleMatch> matches = prepared_.rules.matching(
        *layer.invocation, layer.is_tainted, checkout ? &*checkout : nullptr);
    if (layer.hides_code && !spells_its_arguments(matches))
      add_doubt("runs code that the script does not show");
    for (const RuleMatch& found : matches) {
      std::string message = how_it_matches(found, layer.words, &layer == command.layers.data());
      if (can_wait(found, layer)) {
        leave_to_the_start(message);
        continue;
      }
      if (is_supervised_ && found.rule->decision != Decision::allow)
        verdict_.terms.asked.push_back(
            {.rule = found.rule, .words = words_to_expect(command, layer)});
      apply(found, std::move(message));
    }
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
    has_doubt_ = true;
    if (leaves_doubt_open_) return leave_to_the_start(doubt);
    const Decision decision =
        strictest(Decision::prompt, access::Join().result(prepared_.fallback));
    current().add({.kind = Reason::Kind::opaque, .decision = decision, .message = doubt});
    verdict_.possibly_forbidden |= prepared_.forbids_something;
  }

  void leave_to_the_start(const std::string& doubt) {
    current().add(
        {.kind = Reason::Kind::note, .message = doubt + ", so programs are judged as they start"});
    verdict_.counts_on_supervision = verdict_.terms.settles_doubt = true;
  }

  const Trace& trace_;
  const PreparedPolicy& prepared_;
  const Surroundings& surroundings_;
  bool is_supervised_;
  bool leaves_doubt_open_;
  Verdict verdict_;
  bool has_doubt_ = false;
  access::Join join_;  // of the current command
  std::map<std::size_t, std::vector<const CommandRule*>> allows_by_handover_;
  std::optional<bool> may_change_checkout_;
  std::size_t checkouts_read_ = 0;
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

Decided decide_commands(const Trace& trace, const PreparedPolicy& prepared,
                        const Surroundings& surroundings, const Circumstances& circumstances) {
  return Decider(trace, prepared, surroundings, circumstances).run();
}

std::string how_it_matches(const RuleMatch& found, programs::Words words, bool are_as_typed) {
  const Pattern& pattern = found.rule->pattern;
  const bool allows_reading = found.rule->decision == Decision::allow &&
                              programs::is_only_reading_mark(pattern.elements.back());
  if (allows_reading) return "only reads";
  const bool is_possible = found.match == Match::possible;
  if (programs::asks_what_is_updated(pattern))
    return (is_possible ? "may update the branch " : "updates the branch ") +
           shorten(pattern.elements.back().text());
  if (are_as_typed && programs::matches_literally(pattern, words)) return "";
  return (is_possible ? "may be `" : "reads as `") + as_command(pattern, words) + "`";
}

}  // namespace vaultc::judge
