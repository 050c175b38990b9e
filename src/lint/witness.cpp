#include "lint/witness.hpp"

#include <array>
#include <deque>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/path.hpp"
#include "base/text.hpp"
#include "programs/only_reading.hpp"
#include "programs/program.hpp"
#include "programs/pushes.hpp"
#include "programs/reading.hpp"

namespace vaultc::lint {
namespace {

using policy::CommandRule;
using policy::Decision;
using policy::Element;
using policy::Pattern;
using Kind = Element::Kind;

constexpr const char* other_word = "other";
constexpr std::size_t budget_for_one_rule = 2'000'000;
// A walk that can prove nothing only tries its luck.
constexpr std::size_t budget_for_a_guess = 50'000;
constexpr std::size_t budget_from_each_rule = 2'000;
// What it costs to take a rule into a walk, in the budget's unit: matching one word.
constexpr std::size_t cost_of_tracking = 16;
// Up to this many rules on a program are tried without a sieve.
constexpr std::size_t few_command_rules = 32;

bool defeats_search(const Pattern& pattern) {
  return pattern.ignore_case || std::ranges::any_of(pattern.elements, [](const Element& element) {
           return !element.wildcards.empty() || programs::is_only_reading_mark(element) ||
                  programs::is_updating_mark(element);
         });
}

// A glob on a program's name, such as `mkfs.*`, says nothing of the programs that it misses.
bool may_name(const Pattern& pattern, const std::string& program) {
  const Element& first = pattern.elements[0];
  const auto may_be_path = [](const policy::Wildcard& wildcard) {
    return wildcard.kind() == policy::Wildcard::Kind::regex ||
           !is_letter(wildcard.text().c_str()[0]);
  };
  return first.matches(program) || first.matches(programs::program_key(program)) ||
         first.matches(base_name(program)) || std::ranges::any_of(first.wildcards, may_be_path);
}

std::vector<std::string> words_for(const Element& element) {
  std::vector<std::string> words =
      element.kind == Kind::any_arg ? std::vector<std::string>{other_word} : element.literals;
  for (const policy::Wildcard& wildcard : element.wildcards) {
    if (const auto sample = wildcard.sample()) words.push_back(*sample);
  }
  return words;
}

// Which numbers of elements can have matched `words` word for word. A prefix, once whole, stays so.
std::string positions(const Pattern& pattern, const Command& words, bool skip_options) {
  const std::vector<Element>& elements = pattern.elements;
  std::string reached(elements.size() + 1, '0');
  reached[0] = '1';
  for (const std::string& word : words) {
    if (skip_options && programs::looks_like_option(word)) continue;
    if (pattern.exact) reached.back() = '0';
    for (std::size_t at = elements.size(); at-- > 0;) {
      if (reached[at] == '0' || elements[at].kind == Kind::any_args) continue;
      reached[at] = '0';
      if (elements[at].matches(word)) reached[at + 1] = '1';
    }
    for (std::size_t at = 0; at < elements.size(); ++at) {
      if (reached[at] == '1' && elements[at].kind == Kind::any_args) reached[at + 1] = '1';
    }
  }
  return !pattern.exact && reached.back() == '1' ? "whole" : reached;
}

// How far a restriction has got: its operands as a subsequence, and which of its options are there.
std::string loose_progress(const Pattern& pattern, const Command& words) {
  std::string progress;
  auto next = words.begin() + 1;
  bool is_stuck = false;
  for (const Element& element : std::span(pattern.elements).subspan(1)) {
    const auto is_option = [&](const std::string& word) {
      return programs::looks_like_option(word) && element.matches(word);
    };
    const auto is_operand = [&](const std::string& word) {
      return !programs::looks_like_option(word) && element.matches(word);
    };
    const bool has_option = std::any_of(words.begin() + 1, words.end(), is_option);
    progress += has_option ? 'o' : '.';
    if (is_stuck || has_option || element.kind == Kind::any_args ||
        std::ranges::any_of(element.literals, programs::looks_like_option))
      continue;
    next = std::find_if(next, words.end(), is_operand);
    is_stuck = next == words.end();
    progress += is_stuck ? "" : "+";
    next += is_stuck ? 0 : 1;
  }
  return pattern.exact ? progress + positions(pattern, words, true) : progress;
}

std::string case_of(const std::vector<Tracked>& tracked, const Command& words) {
  std::string key = words[0] + " ";
  for (const Tracked& entry : tracked)
    key += positions(*entry.pattern, words, false) +
           (entry.is_loose ? loose_progress(*entry.pattern, words) : "") + " ";
  // To a reading it also matters whether an option may still take a value, and what stands first.
  const auto first_operand =
      std::find_if_not(words.begin() + 1, words.end(), programs::looks_like_option);
  key += std::any_of(words.begin() + 1, first_operand, programs::looks_like_option) ? "g" : "";
  key += std::any_of(first_operand, words.end(), programs::looks_like_option) ? "o" : "";
  if (first_operand != words.end())
    key +=
        programs::find_program(programs::program_key(words[0])) != nullptr ? *first_operand : "w";
  return programs::looks_like_option(words.back()) ? key + words.back() : key;
}

}  // namespace

bool is_literal(const Element& element) {
  return element.kind == Kind::one_of && element.wildcards.empty();
}

bool is_literal(const Pattern& pattern) {
  return std::ranges::all_of(pattern.elements,
                             [](const Element& element) { return is_literal(element); });
}

std::vector<Command> instances_of(const Pattern& pattern, std::size_t limit) {
  std::vector<Command> commands(1);
  for (const Element& element : pattern.elements) {
    if (element.kind == Kind::any_args) continue;
    // The mark stands where a push has its remote.
    const std::vector<std::string> choices =
        programs::is_updating_mark(element) ? Command{"origin"} : words_for(element);
    std::vector<Command> longer;
    for (Command& command : commands) {
      for (std::size_t at = 0; at < choices.size() && longer.size() < limit; ++at) {
        longer.emplace_back(at + 1 == choices.size() ? std::exchange(command, {}) : command)
            .push_back(choices[at]);
      }
    }
    commands = std::move(longer);
  }
  return commands;
}

// What one walk follows, and the words that it tries.
struct CommandSpace::Scope {
  std::string program;
  std::vector<Tracked> tracked;
  std::set<std::string> alphabet = {other_word, "--other"};
  std::set<std::string> spellings = {program, "./" + program};
  Command unsieved = {program, other_word, "--other"};  // words whose rules are still to be found
  bool is_exhaustive = true;

  void track(const Pattern& pattern, bool is_loose) {
    tracked.push_back({.pattern = &pattern, .is_loose = is_loose});
    is_exhaustive &= !defeats_search(pattern);
    for (const std::string& word : pattern.elements[0].literals) {
      const bool is_spelling = programs::program_key(word) == programs::program_key(program);
      if (is_spelling && spellings.insert(word).second) unsieved.push_back(word);
    }
    for (const Element& element : std::span(pattern.elements).subspan(1)) {
      for (const std::string& word : words_for(element)) {
        if (alphabet.insert(word).second) unsieved.push_back(word);
      }
    }
  }

  void track(const CommandRule& rule) {
    track(rule.pattern, rule.decision != Decision::allow);
    for (const Pattern& exception : rule.unless) track(exception, rule.decision == Decision::allow);
  }
};

void CommandSpace::group_rules() {
  for (const CommandRule* rule : std::exchange(ungrouped_, {})) {
    const auto file_under = [&](const std::string& key) {
      Group& group = by_program_[key];
      group.rules.push_back(rule);
      group.by_decision[rule->decision].push_back(rule);
    };
    const Element& first = rule->pattern.elements[0];
    if (!is_literal(first)) file_under("");
    for (const std::string& program : first.literals) file_under(programs::program_key(program));
    budget_ += budget_from_each_rule;
  }
}

bool CommandSpace::spend(std::size_t cost) {
  const bool can_afford = cost <= budget_;
  budget_ -= std::min(cost, budget_);
  return can_afford;
}

CommandSpace::Rules CommandSpace::candidates(Group& group, const Command& words) {
  if (!group.sieve) {
    std::vector<Sieve::Entry> entries;
    entries.reserve(group.rules.size());
    for (const CommandRule* rule : group.rules)
      entries.push_back({.pattern = &rule->pattern, .is_loose = rule->decision != Decision::allow});
    group.sieve.emplace(entries, home_);
  }
  Rules found;
  for (const std::size_t index : group.sieve->candidates(words))
    found.push_back(group.rules[index]);
  return found;
}

// Whether one plain rule takes care of the instance and of all that may follow it.
bool CommandSpace::is_settled(const Search& search, const Command& instance) {
  group_rules();
  const Pattern& pattern = search.rule.pattern;
  const bool is_plain = is_literal(pattern) && !pattern.ignore_case;
  const auto settles = [&](const CommandRule* other) {
    if (!other->unless.empty() || (other->pattern.exact && !pattern.exact)) return false;
    const bool includes = is_plain && other->pattern.matches(instance) &&
                          contains(other->pattern.elements[0].literals, instance[0]);
    return (includes || other->pattern == pattern) && search.settles(*other);
  };
  Group& group =
      by_program_[is_literal(pattern.elements[0]) ? programs::program_key(instance[0]) : ""];
  if (group.rules.size() <= few_command_rules) return std::ranges::any_of(group.rules, settles);
  return std::ranges::any_of(candidates(group, instance), settles);
}

std::optional<CommandSpace::Scope> CommandSpace::scope_of(const Search& search,
                                                          const std::string& program) {
  Scope scope{.program = program};
  std::set<const CommandRule*> seen;
  const auto take = [&](const Rules& rules) {
    if (!spend(rules.size() * cost_of_tracking)) return false;
    for (const CommandRule* rule : rules) {
      const bool is_on_other_programs = !is_literal(rule->pattern.elements[0]) &&
                                        program != other_word && rule != &search.rule &&
                                        !may_name(rule->pattern, program);
      const bool matters = rule == &search.rule || search.matters(*rule);
      if (matters && !is_on_other_programs && seen.insert(rule).second) scope.track(*rule);
    }
    return true;
  };
  if (!take({&search.rule})) return std::nullopt;
  const std::array groups = {&by_program_[programs::program_key(program)], &by_program_[""]};
  for (const Group* group : groups) {
    for (const auto& [decision, rules] : group->by_decision) {
      if (search.needs_milder_rules && decision < search.rule.decision && !take(rules))
        return std::nullopt;
    }
  }
  while (!scope.unsieved.empty()) {
    const Command words = std::exchange(scope.unsieved, {});
    for (Group* group : groups) {
      if (!take(candidates(*group, words))) return std::nullopt;
    }
  }
  return scope;
}

void CommandSpace::walk(const Search& search, const std::string& program, Witnesses& result) {
  const std::optional<Scope> scope = scope_of(search, program);
  result.is_certain &= scope && scope->is_exhaustive;
  if (!scope || (search.depth == Depth::proof && !result.is_certain)) return;

  const std::size_t limit = scope->is_exhaustive ? budget_for_one_rule : budget_for_a_guess;
  const bool is_allow = search.rule.decision == Decision::allow;
  std::deque<Command> pending;
  for (const std::string& spelling : is_allow ? std::set{program} : scope->spellings)
    pending.push_back({spelling});
  std::unordered_set<std::string> seen;
  for (std::size_t spent = 0; !pending.empty(); pending.pop_front()) {
    if (search.is_witness(pending.front())) return result.found.push_back(pending.front());
    for (const std::string& word : scope->alphabet) {
      Command longer = pending.front();
      longer.push_back(word);
      if (is_allow &&
          positions(search.rule.pattern, longer, false).find_first_not_of('0') == std::string::npos)
        continue;
      const std::size_t cost = (scope->tracked.size() + 4) * longer.size();
      spent += cost;
      if (spent > limit || !spend(cost)) {
        result.is_certain = false;
        return;
      }
      if (seen.insert(case_of(scope->tracked, longer)).second) pending.push_back(std::move(longer));
    }
  }
}

Witnesses CommandSpace::search(const Search& search) {
  Witnesses result;
  const Pattern& pattern = search.rule.pattern;
  if (!search.wants_all) {
    result.found = instances_of(pattern, 1);
    if (!result.found.empty() && search.is_witness(result.found[0])) return result;
    result.found.clear();
  }
  const std::vector<Command> instances = instances_of(pattern);
  result.is_certain = !instances.empty() && instances.size() < instance_limit;
  std::set<std::string> open_programs;
  for (const Command& instance : instances) {
    if (search.is_witness(instance)) {
      result.found.push_back(instance);
      if (!search.wants_all) break;
    } else if (search.depth != Depth::instances && !is_settled(search, instance)) {
      open_programs.insert(instance[0]);
    }
  }
  result.is_certain |= search.depth == Depth::instances;
  // A glob on the program may meet any that has rules of its own.
  const bool is_on_any_program = !is_literal(pattern.elements[0]);
  if (is_on_any_program && result.found.empty() && !open_programs.empty()) {
    if (!spend(by_program_.size() * cost_of_tracking)) return {.is_certain = false};
    for (const auto& [program, group] : by_program_) {
      if (!group.rules.empty()) open_programs.insert(program.empty() ? other_word : program);
    }
  }
  for (const std::string& program : open_programs) {
    if (result.found.empty()) walk(search, program, result);
  }
  return result;
}

}  // namespace vaultc::lint
