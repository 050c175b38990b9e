#pragma once

// The exact `vaultc allow` that would lift a refusal.

#include <span>
#include <string>

#include "cli/questions.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::cli {

// Empty outside a session, and if there is nothing to allow.
std::string allow_hint(const engine::Engine& engine, Asking asking,
                       std::span<const engine::Allowance> allowances);

}  // namespace vaultc::cli
