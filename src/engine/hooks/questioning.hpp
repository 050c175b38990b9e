#pragma once

// Whether a hook's question would reach a person, from the agent's process and its settings.

#include <sys/types.h>

#include <optional>
#include <string>

#include "agents/hook_protocol.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

// Why it would not, as a clause; empty if it would. `program` is the running vaultc.
std::string obstacle_to_asking(const Engine& engine, const agents::Event& event,
                               std::optional<pid_t> agent_process, const std::string& program);

}  // namespace vaultc::engine
