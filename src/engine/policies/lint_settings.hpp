#pragma once

#include <optional>
#include <string>
#include "engine/options.hpp"
#include "lint/lint.hpp"

namespace vaultc::engine {

// With the name of a target, `lint` also finds what that one's platform cannot enforce.
lint::Settings lint_settings(Options options, const std::optional<std::string>& target_name);

}  // namespace vaultc::engine
