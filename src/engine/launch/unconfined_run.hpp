#pragma once

// Running what an `unconfined_rule` has let out.

#include "engine/log/audit.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// `plan` is what would have confined the command. It gets that Plan's variables, and a `PATH`
// without the folders where a confined command could have planted a program. Gives its `wait`
// status.
int run_unconfined(const Engine& engine, const plan::Plan& plan, const Audit& audit);

}  // namespace vaultc::engine
