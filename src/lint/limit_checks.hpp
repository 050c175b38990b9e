#pragma once

// What `lint` and `diff` know of `limits`.

#include <vector>

#include "lint/checks.hpp"
#include "lint/comparison.hpp"

namespace vaultc::lint {

// Calls in which every amount is matched by another that is as small.
void check_idle_limits(Inspection& inspection);

// Notes what differs, with no command and on each occasion, and says whether anything does.
bool compare_limits(Comparison& both, const std::vector<Occasion>& occasions);

}  // namespace vaultc::lint
