#pragma once

#include <string>

#include "compile/project_context.hpp"

namespace vaultc::engine {

// A policy's lines for the functions of `@std//tools.star` that the project shows signs of needing.
// The project is not trusted yet, so what reaches outside the sandbox is only a comment.
std::string rules_for_needed_tools(const compile::ProjectContext& context);

}  // namespace vaultc::engine
