#pragma once

// Which agent a command line starts, and where that is installed.

#include <string>
#include <vector>

#include "agents/hook_protocol.hpp"
#include "host/environment.hpp"

namespace vaultc::engine {

struct AgentProgram {
  agents::Agent agent = agents::Agent::claude;
  std::string path;                    // absolute
  std::vector<std::string> installed;  // the files and folders that it needs in order to start
};

// By the name given, or by that of the file which it leads to. Throws if it is no agent that can
// be run whole, or is not there.
AgentProgram find_agent(const std::string& word, const host::Environment& environment);

}  // namespace vaultc::engine
