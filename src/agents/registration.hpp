#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/hook_protocol.hpp"

namespace vaultc::agents {

// Relative to the project.
std::string_view settings_file(Agent agent);

// The text of those settings with the hook added, and all else kept; nothing if it is there.
std::optional<std::string> with_hook(Agent agent, std::string_view settings,
                                     const std::string& file, const std::string& program);

// What the user should know, once the hook is in those settings.
std::vector<std::string> cautions_for(Agent agent, std::string_view settings);

}  // namespace vaultc::agents
