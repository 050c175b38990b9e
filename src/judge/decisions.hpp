#pragma once

// The second stage of judging: a script's commands and doubts, and a policy, to a decision for each
// command and a fit for each `when`.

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
};

// The verdict's commands begin with the trace's, in the same order. It has yet to be `settled`.
Verdict decide_commands(const Trace& trace, const PreparedPolicy& prepared);

}  // namespace vaultc::judge
