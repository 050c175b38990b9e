#pragma once

#include <span>
#include <string>

namespace vaultc::exec {

// Runs a command with no sandbox, passes signals on to it, and gives its `wait` status.
int run_without_sandbox(std::span<const std::string> command,
                        std::span<const std::string> environment, const std::string& folder);

}  // namespace vaultc::exec
