#pragma once

#include <string>

#include "lint/lint.hpp"

namespace vaultc::lint {

// Removes the redundant rules that stand as statements of their own, and gives how many. Comments
// stay. The file is replaced only if `diff` finds that nothing is decided differently.
std::size_t fix_file(const std::string& name, const Settings& settings);

}  // namespace vaultc::lint
