#include "base/text.hpp"
#include "judge/trial.hpp"

namespace vaultc::judge {
namespace {

constexpr int depth_limit = 600;
constexpr std::size_t ways_limit = 64;
constexpr int wrapper_depth = 10;  // what one wrapper counts for

std::string display(Words words) {
  std::string text;
  for (const Word& word : words)
    text.append(text.empty() ? "" : " ")
        .append(word.is_known() ? shell_quote(word.text) : word.text + "...");
  return text;
}

// The pattern as a command, choosing the alternatives that `words` use.
std::string reading_of(const Pattern& pattern, Words words) {
  std::vector<std::string> parts;
  for (const Element& element : pattern.elements) {
    const auto used = std::ranges::find_if(
        words, [&](const Word& word) { return word.is_known() && element.matches(word.text); });
    const bool is_open = element.kind != Element::Kind::one_of;
    parts.push_back(is_open                    ? "..."
                    : used != words.end()      ? used->text
                    : element.literals.empty() ? element.wildcards[0].text()
                                               : element.literals[0]);
  }
  return shorten(join(parts, " "));
}

}  // namespace

Trial::Outcome Trial::judge(const shell::Command& command, Frame frame, const Folders& folders) {
  if (command.words.empty() && command.assignments.empty() && command.redirections.empty())
    return {folders, folders};
  Case current{.index = open_verdict(command.text),
               .fits = std::vector(matching_.size(), Fit::none)};
  for (const shell::Redirection& redirection : command.redirections) {
    paths_.push_back({current.index, redirection.target,
                      redirection.writes ? access::Access::write : access::Access::read, folders});
  }
  if (command.words.empty()) {
    current.needs_no_rule = true;
    for (const shell::Assignment& assignment : command.assignments)
      current.needs_no_rule &= set_variable(current, assignment, false);
    current.is_incidental = current.needs_no_rule;
  } else {
    judge_layer(current, command, frame, folders);
  }
  close(current, frame);
  return {current.moved.value_or(folders), folders};
}

void Trial::judge_layer(Case& current, const shell::Command& layer, Frame frame,
                        const Folders& folders) {
  frame.depth += wrapper_depth;
  std::size_t size = 0;
  for (const Word& word : layer.words) size += word.text.size() + 1;
  if (frame.depth > depth_limit || frame.ways > ways_limit || size > text_budget_)
    return doubt(current.index, "nests too deeply");
  text_budget_ -= size;
  if (!layer.assignments.empty()) apply_spelt_assignments(current, layer, frame);
  frame.tainted |= !are_harmless(current, layer.assignments);
  if (!layer.words[0].is_known()) {
    doubt(current.index, "runs a program that is not known until run time");
    // The word may expand to nothing, or to a wrapper.
    const auto known = std::ranges::find_if(layer.words, &Word::is_known);
    if (known != layer.words.end() && layer.words[0].kind == Word::Kind::any)
      follow(current, {.words = {known, layer.words.end()}}, layer, frame, folders);
    return;
  }

  const Invocation invocation(layer.words, court_.policy, court_.programs);
  apply_effect(current, invocation, frame, folders);
  apply_rules(current, invocation, frame);
  const Reading& reading = invocation.readings().back();
  if (!reading.path.empty() && reading.path[0]->runs == Runs::shell &&
      reading.find("-i") != nullptr && text_variables_.contains("ENV"))
    doubt(current.index, "reads the script that ENV names");
  note_resources(current.index, invocation, folders);
  if (functions_.contains(layer.words[0].text) && !frame.tainted)
    current.needs_no_rule = current.is_incidental = true;
  frame.ways *= invocation.readings().size();
  for (Launched& launched : launched_by(invocation, layer.input, court_.programs))
    follow(current, std::move(launched), layer, frame, folders);
  for (Launched& launched : launched_through(layer.assignments))
    follow(current, std::move(launched), layer, frame, folders);
  // Only a shell takes `NAME=value` for an assignment, but whoever wrote it meant one.
  if (const auto assignment = as_assignment(layer.words[0]);
      assignment && is_identifier(assignment->name) && layer.words.size() > 1) {
    follow(current, {.words = {layer.words.begin() + 1, layer.words.end()}}, layer, frame, folders);
  }
}

void Trial::follow(Case& current, Launched launched, const shell::Command& outer, Frame frame,
                   Folders folders) {
  if (launched.kind == Launched::Kind::unknown)
    return doubt(current.index, std::move(launched.doubt));
  frame.tainted |= !launched.transparent;
  frame.certain &= launched.in_same_shell && !launched.later;
  const Folders before = folders;
  folders.may_be_elsewhere |= launched.elsewhere;
  const auto spelling = std::ranges::find_if(current.allows, [&](const CommandRule* rule) {
    return rule->pattern.spells(launched.written.empty() ? launched.words[0].text
                                                         : launched.written);
  });
  if (launched.kind != Launched::Kind::wrapped && spelling != current.allows.end())
    frame.spelt_by = *spelling;

  // Another process knows none of this shell's functions.
  auto outer_functions = launched.kind == Launched::Kind::script && launched.in_same_shell
                             ? decltype(functions_){}
                             : std::exchange(functions_, {});
  if (launched.kind == Launched::Kind::script) {
    current.needs_no_rule = current.is_incidental = !frame.tainted;
    if (!launched.in_same_shell)
      frame = {launched.dialect, frame.spelt_by, frame.tainted, true, frame.depth, frame.ways};
    const std::size_t first_path = paths_.size();
    Outcome outcome = walk_script(launched.words[0].text, frame, folders);
    if (launched.later) deferred_paths_.emplace_back(first_path, paths_.size());
    outcome.succeeded.merge(outcome.failed);
    if (launched.in_same_shell && outcome.succeeded != folders) current.moved = outcome.succeeded;
    if (launched.in_same_shell) return;
  } else {
    const std::string text =
        launched.kind == Launched::Kind::separate ? display(launched.words) : "";
    const shell::Command inner{.text = text,
                               .assignments = std::move(launched.assignments),
                               .words = std::move(launched.words),
                               .input = outer.input};
    if (launched.kind == Launched::Kind::separate) {
      judge(inner, frame, folders);
    } else {
      judge_layer(current, inner, frame, folders);
      if (!launched.in_same_shell && current.moved) current.moved->merge(before);
    }
  }
  functions_ = std::move(outer_functions);
}

void Trial::apply_rule(Case& current, const CommandRule& rule, Match match, std::string message) {
  std::vector<Reason>& reasons = verdict_.commands[current.index].reasons;
  if (match == Match::possible) {
    verdict_.possibly_forbidden |= rule.decision == Decision::forbidden;
    return add_reason(current.index, {.kind = Reason::Kind::possible,
                                      .decision = Decision::prompt,
                                      .message = std::move(message),
                                      .command_rule = &rule});
  }
  current.join.add(rule.decision, rule.standing);
  if (rule.decision == Decision::allow) current.allows.push_back(&rule);
  reasons.push_back(
      {.decision = rule.decision, .message = std::move(message), .command_rule = &rule});
}

void Trial::apply_rules(Case& current, const Invocation& invocation, const Frame& frame) {
  const std::string& home = court_.surroundings.home;
  const auto is_written = [&](const Pattern& pattern) {
    return !frame.tainted && invocation.is_written_as(pattern);
  };
  const bool is_outermost = std::exchange(current.is_outermost, false);
  for (const std::uint32_t index : court_.index.candidates(invocation)) {
    const CommandRule& rule = court_.policy.commands[index];
    const bool allows = rule.decision == Decision::allow;
    const Match match = !allows                    ? invocation.may_read_as(rule.pattern, home)
                        : is_written(rule.pattern) ? Match::certain
                                                   : Match::no;
    if (match == Match::no) continue;
    // An exception to an allow is a restriction, and sees through spellings as one.
    const auto excepts = [&](const Pattern& pattern) {
      if (!allows) return is_written(pattern);
      const Match found = invocation.may_read_as(pattern, home);
      const auto paths = found == Match::possible ? with_globs_as_paths(invocation) : std::nullopt;
      return (paths ? Invocation(*paths, court_.policy, court_.programs).may_read_as(pattern, home)
                    : found) != Match::no;
    };
    if (std::ranges::any_of(rule.unless, excepts)) continue;
    const bool is_plain = is_outermost && matches_literally(rule.pattern, invocation.words());
    apply_rule(current, rule, match,
               is_plain ? ""
                        : (match == Match::possible ? "may be `" : "reads as `") +
                              reading_of(rule.pattern, invocation.words()) + "`");
  }
  for (std::size_t at = 0; at < current.fits.size(); ++at) {
    const Pattern& condition = court_.policy.conditions[at];
    const Fit fit = is_written(condition)                                  ? Fit::all
                    : invocation.may_read_as(condition, home) != Match::no ? Fit::possible
                                                                           : Fit::none;
    current.fits[at] = std::max(current.fits[at], fit);
  }
}

// For a pattern such as ["NODE_ENV=test", "npm", "test"].
void Trial::apply_spelt_assignments(Case& current, const shell::Command& layer,
                                    const Frame& frame) {
  std::vector<Word> words;
  for (const shell::Assignment& assignment : layer.assignments)
    words.push_back({assignment.value.kind, assignment.name + "=" + assignment.value.text});
  words.insert(words.end(), layer.words.begin(), layer.words.end());
  for (const std::uint32_t index :
       court_.index.candidates(program_key(words[0].text), {words[1].text})) {
    const CommandRule& rule = court_.policy.commands[index];
    const auto spells = [&](const Word& word) { return rule.pattern.spells(word.text); };
    const auto excepts = [&](const Pattern& pattern) { return matches_literally(pattern, words); };
    if ((rule.decision != Decision::allow ||
         (!frame.tainted &&
          std::ranges::all_of(std::span(words).first(layer.assignments.size()), spells))) &&
        spells(words[0]) && matches_literally(rule.pattern, words) &&
        std::ranges::none_of(rule.unless, excepts)) {
      apply_rule(current, rule, Match::certain, "");
    }
  }
}

void Trial::close(Case& current, const Frame& frame) {
  if (frame.spelt_by != nullptr && !current.needs_no_rule)
    apply_rule(current, *frame.spelt_by, Match::certain,
               "is part of a script that a rule spells out");
  const Decision decision = current.join.result(
      current.needs_no_rule ? access::Fallback::of(Decision::allow) : court_.fallback);
  CommandVerdict& command = verdict_.commands[current.index];
  const bool is_explained = std::ranges::any_of(command.reasons, [&](const Reason& reason) {
    return reason.decision >= decision && reason.kind != Reason::Kind::possible;
  });
  command.decision = strictest(command.decision, decision);
  if (!is_explained && !current.needs_no_rule)
    add_reason(current.index, {.kind = Reason::Kind::fallback, .decision = decision});

  counted_commands_ += current.is_incidental ? 0 : 1;
  for (std::size_t at = 0; at < current.fits.size(); ++at) {
    matching_[at] += current.fits[at] == Fit::all && !current.is_incidental ? 1 : 0;
    verdict_.conditions[at] = std::max(verdict_.conditions[at], current.fits[at]);
  }
}

void Trial::settle_conditions() {
  for (std::size_t at = 0; at < matching_.size(); ++at) {
    if (verdict_.conditions[at] != Fit::all || matching_[at] == counted_commands_) continue;
    verdict_.conditions[at] = Fit::mixed;
    const auto grants = [&](const auto& rule) {
      return rule.when == at && rule.decision == Decision::allow &&
             rule.standing == Standing::trusted;
    };
    const Policy& policy = court_.policy;
    if (std::ranges::any_of(policy.hosts, grants) || std::ranges::any_of(policy.paths, grants) ||
        std::ranges::any_of(policy.variables, grants)) {
      add_reason(
          open_verdict(reading_of(policy.conditions[at], {})),
          {.kind = Reason::Kind::condition,
           .decision = Decision::prompt,
           .message =
               "has grants that would reach the script's other commands too; run it by itself"});
    }
  }
}

}  // namespace vaultc::judge
