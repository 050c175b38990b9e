#pragma once

#include "compile/project_context.hpp"
#include "compile/resolver.hpp"
#include "plan/plan.hpp"

namespace vaultc::compile {

// Looks at the disk to fill in `places` and what is watched. `plan.files` gains entries for the
// other names that restricted files turn out to have.
void find_places(plan::Plan& plan, const ProjectContext& context, Resolver& resolver);

}  // namespace vaultc::compile
