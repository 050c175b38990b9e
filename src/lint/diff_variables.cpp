// One name is decided for each rule.

#include "base/glob.hpp"
#include "lint/comparison.hpp"
#include "load/loader.hpp"

namespace vaultc::lint {
namespace {

using policy::VariableRule;

// Rules with no `when`, found by the names that they may match.
class VariableRules {
 public:
  explicit VariableRules(std::vector<VariableRule> rules)
      : rules_(std::move(rules)), sieve_(sieve_of(rules_)) {}

  const std::vector<VariableRule>& all() const { return rules_; }

  void add_candidates(const std::string& name, std::vector<VariableRule>& found) {
    for (const std::size_t index : sieve_.candidates(std::span(&name, 1)))
      found.push_back(rules_[index]);
  }

 private:
  static Sieve sieve_of(const std::vector<VariableRule>& rules) {
    std::vector<policy::Pattern> patterns(rules.size());
    std::vector<Sieve::Entry> entries(rules.size());
    for (std::size_t at = 0; at < rules.size(); ++at) {
      patterns[at].elements = {{.wildcards = {policy::Wildcard::glob(rules[at].name)}}};
      entries[at].pattern = &patterns[at];
    }
    return {entries, ""};
  }

  std::vector<VariableRule> rules_;
  Sieve sieve_;
};

policy::Decision decide_variable(const std::string& name, VariableRules& always,
                                 VariableRules& during) {
  policy::Policy few;
  always.add_candidates(name, few.variables);
  during.add_candidates(name, few.variables);
  return variables_under(few, load::base_profile(), {}).decide(name).decision;
}

}  // namespace

bool compare_variables(Comparison& both, const std::vector<Occasion>& occasions) {
  const RulesByCondition<VariableRule> before(both.before.variables);
  const RulesByCondition<VariableRule> after(both.after.variables);
  VariableRules always_before(before.always());
  VariableRules always_after(after.always());
  std::set<std::string> samples;
  for (const VariableRules* rules : {&always_before, &always_after}) {
    for (const VariableRule& rule : rules->all()) samples.insert(glob_sample(rule.name));
  }

  bool differs = false;
  const auto compare = [&](const Occasion& occasion, std::set<std::string> names) {
    VariableRules during_before(before.during(occasion.before));
    VariableRules during_after(after.during(occasion.after));
    for (const VariableRules* rules : {&during_before, &during_after}) {
      for (const VariableRule& rule : rules->all()) {
        names.insert(glob_sample(rule.name));
        if (!has_wildcard(rule.name)) continue;
        std::ranges::copy_if(
            samples, std::inserter(names, names.end()),
            [&](const std::string& name) { return glob_matches(rule.name, name); });
      }
    }
    for (const std::string& name : names) {
      differs |= both.note(Change::Kind::variable, name, occasion.command,
                           decide_variable(name, always_before, during_before),
                           decide_variable(name, always_after, during_after));
    }
  };
  compare({}, samples);
  for (const Occasion& occasion : occasions) compare(occasion, {});
  return differs;
}

}  // namespace vaultc::lint
