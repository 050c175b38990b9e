#pragma once

#include <string>

#include "compile/site.hpp"

namespace vaultc::engine {

// A short policy for the toolchains that the project uses.
std::string starter_policy(const compile::Site& site);

}  // namespace vaultc::engine
