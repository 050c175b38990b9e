#pragma once

#include "engine/launch/launch.hpp"

namespace vaultc::engine {

// `request`, as `vaultc learn` launches it. Throws for a command that would leave the sandbox.
LaunchRequest request_to_learn(const Engine& engine, LaunchRequest request);

}  // namespace vaultc::engine
