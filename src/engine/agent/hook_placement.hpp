#pragma once

// How each agent is given vaultc's hook for one run, with the project and the user's settings left
// as they are: by a flag or a variable where it has one, else by showing it other content for one
// of its settings files. Its own sandbox is turned off, since none can be made inside ours.
//
// An agent that skipped the hook would run its commands unjudged, beside its key. So whatever is
// known to turn hooks off is overridden, or else refused.

#include <string>
#include <vector>

#include "agents/hook_protocol.hpp"
#include "backends/recipe/recipe.hpp"
#include "engine/engine.hpp"

namespace vaultc::engine {

struct HookPlacement {
  std::vector<std::string> arguments;  // all of the agent's
  std::vector<std::pair<std::string, std::string>> variables;
  std::vector<recipe::PrivateFile> shown_files;
  std::vector<std::string> remarks;  // for the person
};

// Writes what it needs into `own_folder`, which the agent can read. Throws if the hook would not
// run.
HookPlacement place_hook(agents::Agent agent, std::vector<std::string> arguments,
                         const std::string& own_folder, const Engine& engine);

}  // namespace vaultc::engine
