#pragma once

#include "backends/recipe/recipe.hpp"

namespace vaultc::exec {

// What the back ends must know of this machine.
recipe::Machine survey_machine(const recipe::Abilities& abilities);

}  // namespace vaultc::exec
