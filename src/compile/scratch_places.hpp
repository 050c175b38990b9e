#pragma once

#include <span>
#include <string>

#include "compile/resolver.hpp"
#include "plan/plan.hpp"

namespace vaultc::compile {

// Makes the Plan's scratch folders writable, through layers. An overlay cannot lie over one of the
// `obstacles`, so a folder that holds one is covered piece by piece, and the rest stays read-only.
void add_scratch_places(plan::Plan& plan, const ProjectContext& context, Resolver& resolver,
                        std::span<const std::string> obstacles);

}  // namespace vaultc::compile
