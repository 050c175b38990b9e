#pragma once

// Applies the Landlock and seccomp artifacts to this process. Each throws if it cannot.

#include <string_view>

#include "backends/landlock/landlock.hpp"
#include "base/descriptor.hpp"

namespace vaultc::exec {

// 0 where the kernel has no Landlock.
int kernel_landlock_abi();

void forgo_privileges();
void apply_landlock(const landlock::Ruleset& ruleset);
// With `listen`, gives the descriptor on which the filter's notifications arrive.
Descriptor apply_seccomp(std::string_view filter, bool listen = false);

}  // namespace vaultc::exec
