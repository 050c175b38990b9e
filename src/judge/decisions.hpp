#pragma once

// The second stage of judging: a script's commands and doubts, and a policy, to a decision for each
// command.

#include "judge/command_rules.hpp"
#include "judge/trace.hpp"
#include "judge/verdict.hpp"

namespace vaultc::judge {

// A policy, made ready for deciding many scripts.
struct PreparedPolicy {
  PreparedPolicy(const policy::Policy& its_policy, const std::string& its_home);

  const policy::Policy& policy;
  std::string home;
  CommandRules rules;
  access::Fallback fallback;
  bool forbids_something = false;

  bool allows_by_default() const { return access::Join().result(fallback) == Decision::allow; }
};

struct Decided {
  Verdict verdict;         // its commands are the trace's, in order; it has yet to be `settled`
  bool has_doubt = false;  // the script may run a command that its text does not show
};

Decided decide_commands(const Trace& trace, const PreparedPolicy& prepared,
                        const Surroundings& surroundings, const Circumstances& circumstances);

// Such as "reads as `git push`". Empty where the words are what was typed, and show it plainly.
std::string how_it_matches(const RuleMatch& found, programs::Words words, bool are_as_typed);

}  // namespace vaultc::judge
