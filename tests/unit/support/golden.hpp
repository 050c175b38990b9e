#pragma once

#include <string>

namespace vaultc::testing {

// Checks `actual` against `tests/golden/NAME`. With UPDATE_GOLDEN=1 set, rewrites that file.
void check_golden(const std::string& name, const std::string& actual);

}  // namespace vaultc::testing
