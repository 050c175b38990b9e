#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vaultc::engine {

// The words that have Bash run `prelude` and then `script`. Throws past 1.5 MiB.
std::vector<std::string> shell_command(std::string_view prelude, std::string_view script);

}  // namespace vaultc::engine
