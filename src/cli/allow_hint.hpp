#pragma once

// The exact `vaultc allow` that would lift a refusal.

#include <span>
#include <string>

#include "engine/launch/launch.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::cli {

// Empty outside a session, and if there is nothing to allow.
std::string allow_hint(const engine::Engine& engine, engine::Asking asking,
                       std::span<const engine::Allowance> allowances);

}  // namespace vaultc::cli
