#pragma once

// Whether a question would reach a person. Some agents would answer it themselves, or hang on it.

#include <string>
#include <string_view>
#include <vector>

#include "agents/hook_protocol.hpp"

namespace vaultc::agents {

// The agent's process, as far as it can be seen.
struct Caller {
  std::vector<std::string> words;
  bool has_terminal = false;  // as its input and its output
  bool is_in_ci = false;
};

// Why it would not, as a clause; empty if it would.
std::string_view obstacle_to_asking(const Event& event, const Caller& caller);

// The same reply, but with a prompt made a denial that says why.
Reply without_asking(Reply reply, std::string_view obstacle);

// Whether the agent shows only the command in its question, so that the reason must be in there.
bool asks_by_its_own_rule(Agent agent);

}  // namespace vaultc::agents
