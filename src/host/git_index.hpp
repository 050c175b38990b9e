#pragma once

// The names in Git's index, as gitformat-index(5) gives it.

#include <string>
#include <vector>

#include "host/git.hpp"

namespace vaultc::host {

// From the top of the work tree, sorted. Of a damaged or split index, only some.
std::vector<std::string> tracked_files(const Disk& disk, const GitLayout& layout);

}  // namespace vaultc::host
