#pragma once

// Each agent's hook: its event as one Event, and one Reply in its own form.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "access/lattice.hpp"
#include "base/json_fwd.hpp"

namespace vaultc::agents {

enum class Agent : std::uint8_t { claude, codex, gemini, cursor, opencode, copilot };

inline constexpr Agent every_agent[] = {Agent::claude, Agent::codex,    Agent::gemini,
                                        Agent::cursor, Agent::opencode, Agent::copilot};

std::string_view name_of(Agent agent);
std::optional<Agent> parse_agent(std::string_view name);

struct Event {
  enum class Kind : std::uint8_t {
    script,
    foreign_script,
    read,
    write,
    search,  // reads every file beneath its targets
    fetch,
    other,
  };

  // The events that are answered in a way of their own.
  enum class Moment : std::uint8_t {
    usual,
    permission_request,  // the agent is about to ask the person
    cursors_tool_use,    // at which Cursor cannot ask
  };

  Agent agent = Agent::claude;   // whose form the event and the reply have
  Agent sender = Agent::claude;  // the same, unless Copilot runs a hook of Claude Code's
  Moment moment = Moment::usual;
  Kind kind = Kind::other;
  std::string script;
  std::vector<std::string> targets;  // paths or URLs
  std::string folder;                // where it would run
  std::string agents_folder;         // where the agent stands
  std::string project;               // that, or a folder above it, which no `cd` changes

  // Each of these may be empty.
  std::string conversation;
  std::string call;        // the same for every hook that is told of this use of a tool
  std::string transcript;  // the agent's own file
  std::string mode;        // how the agent treats questions now, in its own word

  bool can_rewrite = false;
  bool keeps_folder = false;  // the agent would let this script's `cd` last
  bool is_subagents = false;
  bool guesses_path = false;  // where a relative one is missing, the tool takes a namesake
  std::shared_ptr<const Json> tool_input;
};

// Throws for anything malformed, which the caller must turn into a block.
// `claude_project` is the value of CLAUDE_PROJECT_DIR.
Event parse_event(Agent agent, std::string_view text, const std::string& claude_project);

// The tools of this agent that the hook must see.
std::vector<std::string> guarded_tools(Agent agent);

struct Reply {
  std::optional<access::Decision> decision;  // none abstains
  std::string reason;
  std::string rewritten;  // the script to run instead, if any
  std::string filter;     // for a search: the pattern of files to use instead, if any
};

// What goes on standard output. Where the form cannot ask, a prompt denies.
std::string render_reply(const Event& event, const Reply& reply);

// Copilot drops what a failing hook says, so for an event of its own this gives a denial that
// holds the reason. Other agents are told by the exit code.
std::optional<std::string> reply_to_fault(Agent agent, std::string_view text,
                                          const std::string& reason);

}  // namespace vaultc::agents
