#pragma once

#include <string>

#include "compile/project_context.hpp"

namespace vaultc::engine {

// A short policy for the toolchains that the project uses.
std::string starter_policy(const compile::ProjectContext& context);

}  // namespace vaultc::engine
