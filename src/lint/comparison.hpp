#pragma once

// What the parts of `diff` share.

#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "lint/diff.hpp"
#include "lint/quick_judge.hpp"

namespace vaultc::lint {

// A rule that one side has and the other lacks.
template <typename Rule>
struct Changed {
  const Rule* rule = nullptr;
  const policy::Policy* side = nullptr;
};

struct Comparison {
  const policy::Policy& before;
  const policy::Policy& after;
  const compile::ProjectContext& context;
  QuickJudge judge_before{before, context};
  QuickJudge judge_after{after, context};
  Difference difference;
  std::set<std::string> noted;

  // True if the decisions differ.
  bool note(Change::Kind kind, const std::string& subject, const Command& argv,
            policy::Decision old_decision, policy::Decision new_decision);
  // Unless it has been noted already.
  void note(Change change);
  void doubt(const policy::Rule& rule, const std::string& summary);

  // The rules of one kind that only one side has. `meaning` gives a key for what a rule says.
  template <typename Rule, typename Meaning>
  std::vector<Changed<Rule>> changed(std::vector<Rule> policy::Policy::*rules,
                                     const Meaning& meaning) const {
    using Key = std::invoke_result_t<Meaning, const Rule&, const policy::Policy&>;
    std::unordered_map<Key, Changed<Rule>> by_meaning;
    by_meaning.reserve((before.*rules).size());
    std::vector<const Changed<Rule>*> order;
    for (const policy::Policy* side : {&before, &after}) {
      for (const Rule& rule : side->*rules) {
        const auto [entry, is_new] = by_meaning.try_emplace(
            meaning(rule, *side), Changed<Rule>{.rule = &rule, .side = side});
        if (is_new) order.push_back(&entry->second);
        if (entry->second.side != side) entry->second.rule = nullptr;
      }
    }
    std::vector<Changed<Rule>> found;
    for (const Changed<Rule>* entry : order) {
      if (entry->rule != nullptr) found.push_back(*entry);
    }
    return found;
  }
};

// A command, and the conditions that it meets on each side. What differs on every occasion is found
// with no command, so an occasion is searched only where its own `when` rules reach.
struct Occasion {
  Command command;
  Fits before;
  Fits after;
};

// The rule as it stands where its condition has this fit, with no `when`; nothing if it does not.
template <typename Rule>
std::optional<Rule> rule_under(const Rule& rule, policy::Fit fit) {
  const std::optional<policy::Standing> standing = standing_under(rule, policy::When(0), {fit});
  if (!standing) return std::nullopt;
  Rule settled = rule;
  settled.standing = *standing;
  settled.when.reset();
  return settled;
}

// One side's rules of one kind, by their `when`.
template <typename Rule>
class RulesByCondition {
 public:
  explicit RulesByCondition(const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      if (rule.when) {
        conditional_.emplace(*rule.when, &rule);
      } else {
        always_.push_back(rule);
      }
    }
  }

  const std::vector<Rule>& always() const { return always_; }

  // What a command brings in besides.
  std::vector<Rule> during(const Fits& fits) const {
    std::vector<Rule> rules;
    for (const auto& [condition, fit] : fits) {
      for (auto [at, end] = conditional_.equal_range(condition); at != end; ++at) {
        if (std::optional<Rule> rule = rule_under(*at->second, fit))
          rules.push_back(std::move(*rule));
      }
    }
    return rules;
  }

 private:
  std::vector<Rule> always_;
  std::multimap<std::size_t, const Rule*> conditional_;
};

// Each notes what differs, with no command and on each occasion, and says whether anything does.
bool compare_hosts(Comparison& both, const std::vector<Occasion>& occasions);
bool compare_paths(Comparison& both, const std::vector<Occasion>& occasions);
bool compare_variables(Comparison& both, const std::vector<Occasion>& occasions);

// Those three, system calls, ports and the sandbox's defaults.
void compare_sandboxes(Comparison& both);
// And credentials. Finding the occasions is slow, so it is done only if a rule has changed.
void compare_requests(Comparison& both,
                      const std::function<std::vector<Occasion>()>& find_occasions);
void compare_unconfined_rules(Comparison& both);

}  // namespace vaultc::lint
