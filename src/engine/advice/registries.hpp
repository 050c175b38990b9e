#pragma once

// The registries that a package manager is set up for.

#include <string>
#include <string_view>
#include <vector>

namespace vaultc::engine {

// From its settings file, or else from what it printed when asked. Gives only hosts and ports, as
// `@std` takes them: a URL may hold a password.
std::vector<std::string> registries_in(std::string_view text, bool is_settings);

}  // namespace vaultc::engine
