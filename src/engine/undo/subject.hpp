#pragma once

#include "checkpoint/checkpoint.hpp"
#include "compile/project_context.hpp"
#include "host/environment.hpp"

namespace vaultc::engine {

// Whose checkpoints these are, where they lie and how large they may be. Throws if
// `VAULTC_CHECKPOINT_SIZE` is no size.
checkpoint::Subject checkpoint_subject(const compile::ProjectContext& context,
                                       const host::Environment& environment,
                                       checkpoint::ProgressReport report);

// A sandbox can hide only a folder that is there when it starts.
void make_state_folder(const compile::ProjectContext& context);

}  // namespace vaultc::engine
