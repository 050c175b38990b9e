#pragma once

#include <string>
#include <string_view>

#include "compile/project_context.hpp"

namespace vaultc::engine {

// A short policy for the toolchains that the project uses.
std::string starter_policy(const compile::ProjectContext& context, std::string_view posture);
// The same for every project.
std::string users_starter_policy(std::string_view posture);

}  // namespace vaultc::engine
