#pragma once

// Under `vaultc agent`, one written policy becomes two: the agent's own, with what the standard
// library and the rules with `when = [NAME]` give it, and that of its commands, with none of that.

#include "compile/project_context.hpp"
#include "engine/options.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {

// `options` have a served agent.
void add_rules_for_agent(const Options& options, const compile::ProjectContext& context,
                         load::Loader& loader);

// The base profile protects agents' settings at the top of the workspace. An agent that is started
// below also reads those there, and on the way up. `start` may be empty.
void protect_settings_up_from(const std::string& start, const compile::ProjectContext& context,
                              load::Loader& loader);

// Without the rules that are meant for the other of the two.
policy::Policy narrowed_for(const ServedAgent& agent, policy::Policy policy);

}  // namespace vaultc::engine
