#pragma once

// Lets Git work beside hidden files. In the sandbox a hidden file is a device, at which `git add
// -A` and `git stash -u` give up. So each repository that holds one is told to ignore it.
//
// `with_protected` adds the files that are only protected, such as the policy and an agent's
// settings. If `git add -A` swept those into a commit, Git could not rebase it: it cannot remove
// them.
//
// Git takes one file of excludes, so ours begins with the user's. It is named by an include, which
// Git passes over where there are no mounts to provide it.

#include <vector>

#include "backends/recipe/recipe.hpp"
#include "compile/project_context.hpp"
#include "judge/verdict.hpp"
#include "plan/events.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// By the command's words alone, so these only choose what is ignored and said.
bool may_stage_everything(const judge::CommandVerdict& command);
// Rather than files that it names.
bool takes_every_new_file(const judge::CommandVerdict& command);

void make_git_ignore_hidden_files(const plan::Plan& plan, const compile::ProjectContext& context,
                                  bool with_protected, recipe::Wishes& wishes);

// Ignoring does nothing for these.
std::vector<plan::FileNews> hidden_tracked_files(const plan::Plan& plan,
                                                 const compile::ProjectContext& context);

}  // namespace vaultc::engine
