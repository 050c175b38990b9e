#pragma once

// From a command line to the engine that serves it.

#include "cli/command.hpp"
#include "engine/engine.hpp"

namespace vaultc::cli {

// The operands as `POLICY`, with `--workspace`, `--home` and `--project`.
engine::Options engine_options(const Arguments& arguments);

// Says on standard error if the project's policy is not trusted.
void mention_trust(const engine::Engine& engine);

}  // namespace vaultc::cli
