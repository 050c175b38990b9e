#include "lint/witness.hpp"

#include <deque>
#include <set>
#include <unordered_set>
#include <utility>

#include "base/path.hpp"
#include "base/text.hpp"
#include "load/programs.hpp"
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

bool is_literal(const Element& element) {
  return element.kind == Kind::one_of && element.wildcards.empty();
}
bool is_literal_pattern(const Pattern& pattern) {
  return std::ranges::all_of(pattern.elements, is_literal);
}

bool defeats_search(const Pattern& pattern) {
  return pattern.ignore_case || std::ranges::any_of(pattern.elements, [](const Element& element) {
           return !element.wildcards.empty();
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

struct Tracked {
  const Pattern* pattern;
  bool is_loose;
};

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
    key += load::programs().find(programs::program_key(words[0])) != nullptr ? *first_operand : "w";
  return programs::looks_like_option(words.back()) ? key + words.back() : key;
}

}  // namespace

std::vector<Command> instances_of(const Pattern& pattern, std::size_t limit) {
  std::vector<Command> commands(1);
  for (const Element& element : pattern.elements) {
    if (element.kind == Kind::any_args) continue;
    const std::vector<std::string> choices = words_for(element);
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

void CommandSpace::add(const policy::Policy& policy) {
  for (const CommandRule& rule : policy.commands) {
    const std::vector<Element>& elements = rule.pattern.elements;
    if (!is_literal(elements[0])) by_program_[""].push_back(&rule);
    for (const std::string& program : elements[0].literals) {
      by_program_[programs::program_key(program)].push_back(&rule);
      const bool has_second =
          elements.size() > 1 && is_literal(elements[1]) &&
          elements[0].literals.size() * elements[1].literals.size() <= instance_limit;
      for (const std::string& second :
           has_second ? elements[1].literals : std::vector<std::string>{""})
        by_start_.emplace(std::pair(program, second), &rule);
    }
  }
}

// Whether one plain rule takes care of the instance and of all that may follow it.
bool CommandSpace::is_settled(const Search& search, const Command& instance) const {
  for (const std::string& second : {std::string(), instance.size() > 1 ? instance[1] : ""}) {
    for (auto [at, end] = by_start_.equal_range({instance[0], second}); at != end; ++at) {
      const CommandRule& other = *at->second;
      if (!other.unless.empty() || (other.pattern.exact && !search.rule.pattern.exact) ||
          !search.settles(other))
        continue;
      if (other.pattern == search.rule.pattern) return true;
      if (is_literal_pattern(search.rule.pattern) && !search.rule.pattern.ignore_case &&
          other.pattern.matches(instance))
        return true;
    }
  }
  return false;
}

void CommandSpace::walk(const Search& search, const std::string& program, Witnesses& result) {
  std::vector<Tracked> tracked;
  std::set<std::string> alphabet = {other_word, "--other"};
  std::set<std::string> spellings = {program, "./" + program};
  const auto track = [&](const Pattern& pattern, bool is_loose) {
    tracked.push_back({&pattern, is_loose});
    result.is_certain &= !defeats_search(pattern);
    for (const std::string& word : pattern.elements[0].literals) {
      if (programs::program_key(word) == programs::program_key(program)) spellings.insert(word);
    }
    for (const Element& element : std::span(pattern.elements).subspan(1))
      std::ranges::copy(words_for(element), std::inserter(alphabet, alphabet.end()));
  };
  for (const std::string& key : {programs::program_key(program), std::string()}) {
    for (const CommandRule* rule : by_program_[key]) {
      if (rule != &search.rule && !search.matters(*rule)) continue;
      if (key.empty() && program != other_word && !may_name(rule->pattern, program)) continue;
      track(rule->pattern, rule->decision != Decision::allow);
      for (const Pattern& exception : rule->unless)
        track(exception, rule->decision == Decision::allow);
    }
  }

  const bool is_allow = search.rule.decision == Decision::allow;
  std::deque<Command> pending;
  for (const std::string& spelling : is_allow ? std::set{program} : spellings)
    pending.push_back({spelling});
  std::unordered_set<std::string> seen;
  for (const std::size_t floor = budget_ - std::min(budget_, budget_for_one_rule); !pending.empty();
       pending.pop_front()) {
    if (search.is_witness(pending.front())) return result.found.push_back(pending.front());
    for (const std::string& word : alphabet) {
      Command longer = pending.front();
      longer.push_back(word);
      if (is_allow &&
          positions(search.rule.pattern, longer, false).find_first_not_of('0') == std::string::npos)
        continue;
      const std::size_t cost = (tracked.size() + 4) * longer.size();
      if (budget_ < floor + cost) return void(result.is_certain = false);
      budget_ -= cost;
      if (seen.insert(case_of(tracked, longer)).second) pending.push_back(std::move(longer));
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
    } else if (!is_settled(search, instance)) {
      open_programs.insert(instance[0]);
    }
  }
  if (!is_literal(pattern.elements[0])) {
    for (const auto& [program, rules] : by_program_)
      open_programs.insert(program.empty() ? other_word : program);
  }
  for (const std::string& program : open_programs) {
    if (result.found.empty()) walk(search, program, result);
  }
  return result;
}

}  // namespace vaultc::lint
