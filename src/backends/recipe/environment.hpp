#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "plan/plan.hpp"

namespace vaultc::recipe {

// The variables that the command receives, from `own`. With a `proxy`, they name the gateway on
// that port.
std::vector<std::string> command_environment(
    const plan::Plan& plan, std::vector<std::string> own, std::optional<std::uint16_t> proxy,
    std::span<const std::pair<std::string, std::string>> git_settings);

void set_variable(std::vector<std::string>& environment, std::string_view name,
                  std::string_view value);

}  // namespace vaultc::recipe
