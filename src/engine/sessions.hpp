#pragma once

#include <string>

#include "supervisor/session/talk.hpp"

namespace vaultc::engine {

// A name belongs to a project. Throws if it is no fit name.
supervisor::SessionName session_name(const std::string& name, const std::string& project);

}  // namespace vaultc::engine
