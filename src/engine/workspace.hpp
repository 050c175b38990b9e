#pragma once

// The choice of workspace, which is also the project whose policy applies.

#include <optional>
#include <string>

#include "compile/project_context.hpp"
#include "engine/options.hpp"

namespace vaultc::engine {

// Where a policy would apply, before any settings are read. `workspace` is also the project.
compile::ProjectContext find_context(const Options& options);

// The same for `options.platform`, which may be a machine that we cannot look at.
compile::ProjectContext foreign_context(const Options& options);
// `here`, as it would be on that machine.
compile::ProjectContext context_for_platform(const Options& options,
                                             const compile::ProjectContext& here);

// Makes a folder that the user chose the workspace.
void settle_in(compile::ProjectContext& context, const std::string& workspace);

// The project that holds the working folder, if that is not the one that `context` was pinned to.
std::optional<std::string> visited_project(const Options& options,
                                           const compile::ProjectContext& context);

// The real path of `$TMPDIR`, unless that is unset or too wide to be thought of as scratch space.
std::optional<std::string> users_temporary_folder(const Options& options,
                                                  const compile::ProjectContext& context);

}  // namespace vaultc::engine
