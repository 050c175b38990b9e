#pragma once

#include <string>
#include <string_view>

#include "compile/project_context.hpp"

namespace vaultc::engine {

struct StarterWishes {
  std::string_view posture;
  // If not, the policy leaves out what only a mount can enforce, and says so.
  bool has_mounts = true;
};

// A short policy for the toolchains that the project uses.
std::string starter_policy(const compile::ProjectContext& context, const StarterWishes& wishes);
// The same for every project.
std::string users_starter_policy(const StarterWishes& wishes);

}  // namespace vaultc::engine
