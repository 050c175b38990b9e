#pragma once

// What the log keeps of a running command's events.

#include "engine/log/audit.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// The decision, with its rules, and with its reasons unless it allows.
Decided decided_by(const judge::Verdict& verdict);

// Leaves out what programs try in passing and do without, as `run` does on the terminal.
void record_event(const Audit& audit, const plan::Event& event, const plan::Plan& plan,
                  const host::Environment& environment);

}  // namespace vaultc::engine
