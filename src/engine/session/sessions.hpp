#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "supervisor/session/talk.hpp"

namespace vaultc::engine {

// A name belongs to a project. Throws if it is no fit name.
supervisor::SessionName session_name(const std::string& name, const std::string& project);

// Throws inside a sandbox, where the sessions' folder is hidden.
void require_access_to_sessions(const std::string& home);

// For a hook: the process of the agent that started it.
std::optional<pid_t> calling_agent();

}  // namespace vaultc::engine
