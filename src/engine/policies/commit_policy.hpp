#pragma once

#include "compile/project_context.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

// `find_policy`, with the work tree as `revision` has it. A named file that it lacks counts as
// empty.
load::Discovered find_policy_in_commit(Options options, const compile::ProjectContext& context,
                                       const std::string& revision);

}  // namespace vaultc::engine
