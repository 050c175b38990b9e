#pragma once

// An agent's own restrictions on commands, as a policy file. They stop matching once a command is
// rewritten.

#include <span>
#include <string>

#include "agents/import.hpp"
#include "engine/hooks/agent_settings.hpp"

namespace vaultc::engine {

// From the settings of these scopes. Throws for any that do not parse.
agents::Imported restrictions_of(const AgentSettings& settings, std::span<const Scope> scopes);

// From the words that the agent was started with, in `folder`.
agents::Imported restrictions_in_command(agents::Agent agent, std::span<const std::string> words,
                                         const std::string& folder);

std::string carried_rules_name(agents::Agent agent);
std::string carried_rules_text(agents::Agent agent, const agents::Imported& imported);

}  // namespace vaultc::engine
