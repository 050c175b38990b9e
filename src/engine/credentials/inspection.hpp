#pragma once

#include <memory>

#include "backends/recipe/recipe.hpp"
#include "compile/project_context.hpp"
#include "policy/policy.hpp"
#include "supervisor/inspector.hpp"

namespace vaultc::engine {

// `vault-gateway`, which stands beside this program.
std::string inspector_program();

// Adds a launch's stand-ins to `wishes`. If a request or credential rule names a host that may be
// reached, it starts `vault-gateway`, and adds what makes clients trust it. Otherwise it gives
// null.
std::unique_ptr<supervisor::Inspector> begin_inspection(const plan::Plan& plan,
                                                        const policy::Policy& policy,
                                                        const compile::ProjectContext& context,
                                                        const recipe::Abilities& abilities,
                                                        recipe::Wishes& wishes);

}  // namespace vaultc::engine
