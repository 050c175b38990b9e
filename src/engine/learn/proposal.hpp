#pragma once

// Few, general rules that would meet some Needs. Nothing here is applied.
//
// No proposed rule lifts a protection, and each passes `lint --strict`: the linter is asked, so
// the two cannot drift apart.

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/learn/needs.hpp"

namespace vaultc::engine {

struct ProposedRule {
  std::string comment;  // not yet safe for a file or a terminal
  std::string call;     // one line of Starlark
};

struct Proposal {
  std::map<std::string, std::set<std::string>> loads;  // from each `@std` module, its functions
  std::vector<ProposedRule> rules;
  Withheld withheld;
};

// `engine` has the policy as it is in force.
Proposal propose(const Needs& needs, const Engine& engine);

// A policy file, as `vaultc fmt` would leave it, with all that is not a rule in comments.
std::string to_starlark(const Proposal& proposal);

}  // namespace vaultc::engine
