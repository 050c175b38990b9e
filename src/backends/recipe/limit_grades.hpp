#pragma once

#include "backends/recipe/abilities.hpp"

namespace vaultc::recipe {

// How `run` holds one call of `limits`, on Linux or macOS.
plan::Grade grade_limits(const access::Amounts& amounts, plan::Platform platform,
                         const Abilities& abilities);

}  // namespace vaultc::recipe
