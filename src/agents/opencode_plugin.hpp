#pragma once

// OpenCode has no hooks, but it loads plugins. Ours hands each use of a tool to `vaultc hook`.

#include <string>
#include <string_view>
#include <vector>

namespace vaultc::agents {

// `hook` is the command that it starts.
std::string opencode_plugin(const std::vector<std::string>& hook);

// That command; empty if this is not such a plugin.
std::vector<std::string> hook_in_opencode_plugin(std::string_view plugin);

}  // namespace vaultc::agents
