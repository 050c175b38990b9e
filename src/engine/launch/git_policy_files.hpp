#pragma once

// Git's own commands may replace a trusted project's policy files. The accepted copy still holds,
// so that loosens nothing, even if the command is not what it seems.

#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace vaultc::engine {

// For `compile::LaunchTerms::replaceable_files`.
std::vector<std::string> files_that_git_may_replace(const Engine& engine,
                                                    const judge::Verdict& verdict);

}  // namespace vaultc::engine
