#pragma once

// The settings and variables that keep an agent from running hooks. Each function gives the cause
// as a clause, which is empty if there is none.

#include <string>

#include "engine/hooks/agent_settings.hpp"

namespace vaultc::engine {

// By the environment or by the machine's settings, which none of the user's can overrule.
std::string hooks_turned_off_from_outside(const AgentSettings& settings);

// By one of those, or by the settings of this scope.
std::string hooks_turned_off(const AgentSettings& settings, Scope scope);

}  // namespace vaultc::engine
