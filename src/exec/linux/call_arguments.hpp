#pragma once

#include <array>
#include <cstdint>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// Fills in the call's kind and what it names, from its registers and its thread's memory.
void read_arguments(Call& call, const std::array<std::uint64_t, 6>& arguments);

// Reads the call's path a few times more.
bool path_changes(const Call& call);

}  // namespace vaultc::exec
