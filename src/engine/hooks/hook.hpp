#pragma once

// The verdict on one event of an agent's hook.

#include <string>

#include "agents/hook_protocol.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

struct HookCall {
  agents::Event event;
  bool confines = false;     // commands are to be rewritten, as a whole agent's always are
  bool is_followed = false;  // by another hook of ours, which rewrites after a yes
  std::string program;       // the vaultc that a rewritten command runs
};

// Moves the event to where its conversation stands, and gives `given` placed there too.
Options place_call(Options given, HookCall& call);

// Decides the event and records that. `engine` was made from `place_call`. Throws where the caller
// must block.
agents::Reply answer_call(const Engine& engine, const HookCall& call);

}  // namespace vaultc::engine
