#pragma once

// Applies the Landlock and seccomp artifacts to this process. Each throws if it cannot.

#include <span>
#include <string_view>

#include "backends/landlock/landlock.hpp"
#include "base/descriptor.hpp"

namespace vaultc::exec {

// 0 where the kernel has no Landlock.
int kernel_landlock_abi();

void forgo_privileges();
// For what has no path in the sandbox that can be relied on.
struct OpenGrant {
  Descriptor file;
  std::uint64_t rights = 0;
};

void apply_landlock(const landlock::Ruleset& ruleset, std::span<const OpenGrant> more = {});
void apply_seccomp(std::string_view filter);
bool kernel_has_listeners();
// Gives the descriptor on which notifications arrive. Where there can be none, it gives nothing and
// applies nothing: on an old kernel, or under a container's or another vaultc's listener.
Descriptor apply_seccomp_with_listener(std::string_view filter);

}  // namespace vaultc::exec
