#pragma once

// The verdict on one event of an agent's hook.

#include <string>

#include "agents/hook_protocol.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

// `given`, placed where the event happens. `confine` asks for commands to be rewritten.
Options options_for_event(Options given, const agents::Event& event, bool confine);

// Decides the event and records that. `engine` was made from `options_for_event`, and `program` is
// the vaultc that a rewritten command runs. Throws where the caller must block.
agents::Reply answer_event(const Engine& engine, const agents::Event& event,
                           const std::string& program);

}  // namespace vaultc::engine
