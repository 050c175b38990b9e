#pragma once

#include <vector>

#include "exec/common/executor.hpp"

namespace vaultc::engine {

// Tries each layer by itself, and then whole launches, with a made-up home and workspace.
std::vector<exec::Probe> self_test();

}  // namespace vaultc::engine
