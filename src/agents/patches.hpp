#pragma once

// The patch format of Codex's `apply_patch`, which OpenCode and Copilot use too.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::agents {

// Every file that it may add, change, delete or move to, as written.
std::vector<std::string> paths_in_patch(std::string_view patch);

// The same for a script that is nothing but `apply_patch` with a literal patch, perhaps after one
// `cd`. Codex applies that by itself, and only while it is not rewritten.
std::optional<std::vector<std::string>> paths_in_patch_command(std::string_view script);

}  // namespace vaultc::agents
