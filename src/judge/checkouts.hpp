#pragma once

// Reads what a `git push` would take from its repository, without running Git.

#include <optional>
#include <span>
#include <string>

#include "host/disk.hpp"
#include "judge/trace.hpp"
#include "programs/pushes.hpp"

namespace vaultc::judge {

bool is_git_push(const programs::Invocation& invocation);

// For a push that starts in `folder` with these `variables`, each as NAME=VALUE. Nothing if the
// repository, its branch or its settings cannot be told.
std::optional<programs::Checkout> checkout_for(const programs::Invocation& push, std::string folder,
                                               std::span<const std::string> variables,
                                               const host::Disk& disk, const std::string& home);

// Whether some command of the script may change the branch or the settings that a push then finds.
bool may_change_checkout(const Trace& trace);

}  // namespace vaultc::judge
