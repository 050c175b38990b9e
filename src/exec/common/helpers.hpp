#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "plan/plan.hpp"

namespace vaultc::exec {

// A program from the system's folders that no command under this Plan can have put there.
std::optional<std::string> find_helper(std::string_view name, const plan::Plan& plan);

}  // namespace vaultc::exec
