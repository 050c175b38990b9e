#pragma once

// From the many paths that a command used to the few that a rule should name.

#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "engine/learn/needs.hpp"

namespace vaultc::engine {

struct FolderGrant {
  std::string path;
  access::Access access = access::Access::write;
};

// What no rule should name goes to `withheld`.
std::vector<FolderGrant> folders_for(const std::vector<PathNeed>& needs, const Engine& engine,
                                     Withheld& withheld);

}  // namespace vaultc::engine
