#pragma once

// A command that an agent sends. Nobody can be asked while it runs, so whatever needs a person must
// be in the one question that the agent puts beforehand.

#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::engine {

struct AgentVerdict {
  judge::Verdict verdict;               // `explain` words all that follows
  std::vector<access::Endpoint> hosts;  // a yes answers the prompt on these
  // Set if the command is `vaultc allow`. After a yes, widen the session instead of running it.
  std::vector<Allowance> allowances;
  bool needs_a_person = false;  // the agent's own rules must not answer this
};

AgentVerdict judge_for_agent(const Engine& engine, std::string_view script);

// What would lift the refusal of a script for the hosts and paths in its text; none if `vaultc
// allow` cannot lift all of it.
std::vector<Allowance> allowances_lacked(const Engine& engine, std::string_view script,
                                         const judge::Verdict& verdict);

}  // namespace vaultc::engine
