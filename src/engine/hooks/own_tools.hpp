#pragma once

// The verdict on an agent's own tools, which read, write, search and fetch outside the sandbox.
// They are held to restrictions. What is merely not granted is left to the agent.

#include "agents/hook_protocol.hpp"
#include "engine/engine.hpp"
#include "engine/log/audit.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::engine {

struct ToolVerdict {
  agents::Reply reply;
  std::string subject;  // the target that decided
  Decided decided;
  std::vector<Allowance> lacked;  // what would lift a refusal of that target, if anything can
};

ToolVerdict judge_tool(const Engine& engine, const agents::Event& event);

// Those of a write's targets that commands would not see, since they have a /tmp of their own.
std::vector<std::string> temporary_files_in(const Engine& engine, const agents::Event& event);

}  // namespace vaultc::engine
