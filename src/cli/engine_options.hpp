#pragma once

// From a command line to the engine that serves it.

#include "cli/command.hpp"
#include "engine/engine.hpp"

namespace vaultc::cli {

// The operands as `POLICY`, with `--workspace`, `--home` and `--project`.
engine::Options engine_options(const Arguments& arguments);

// An engine that is never freed: freeing a large policy takes time that a user feels, and the
// process ends with `_exit`.
const engine::Engine& open_engine(engine::Options options);

// Says on standard error if the project's policy is not trusted as it stands.
void mention_trust(const engine::Engine& engine);

}  // namespace vaultc::cli
