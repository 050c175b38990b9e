#pragma once

// Each agent's pre-command hook: its event as one Event, and one Reply in its own form.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "access/lattice.hpp"
#include "base/json_fwd.hpp"

namespace vaultc::agents {

enum class Agent : std::uint8_t { claude, codex, gemini, cursor };

std::string_view name_of(Agent agent);
std::optional<Agent> parse_agent(std::string_view name);

struct Event {
  enum class Kind : std::uint8_t { script, foreign_script, read, write, fetch, other };

  Agent agent = Agent::claude;
  std::string name;  // the agent's own for this kind of event
  Kind kind = Kind::other;
  std::string subject;  // the script, path or URL
  std::string folder;   // where it would run
  std::string project;  // at or above where the agent stands, which a `cd` does not change
  bool can_rewrite = false;
  std::shared_ptr<const Json> tool_input;
};

// Throws for anything malformed, which the caller must turn into a block.
// `claude_project` is the value of CLAUDE_PROJECT_DIR.
Event parse_event(Agent agent, std::string_view text, const std::string& claude_project);

struct Reply {
  std::optional<access::Decision> decision;  // none abstains
  std::string reason;
  std::string rewritten;  // the script to run instead, if any
};

// What goes on standard output.
std::string render_reply(const Event& event, const Reply& reply);

}  // namespace vaultc::agents
