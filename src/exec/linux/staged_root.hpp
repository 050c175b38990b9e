#pragma once

// A lone sandbox's root, made beforehand for bubblewrap to take whole. bubblewrap reads the mount
// table again for each mount that it makes, which costs several times as much as the mount.

#include <span>

#include "backends/bwrap/bwrap.hpp"

namespace vaultc::exec {

// In a mount namespace of our own, with the layers mounted. Afterwards those of `mounts` that are
// `bwrap::is_staged` hang at `bwrap::staged_root`.
void stage_root(std::span<const bwrap::Mount> mounts);

}  // namespace vaultc::exec
