#pragma once

#include <string>
#include <vector>

namespace vaultc::lint {

// The files below `folder` that Git tracks, by absolute path; none if there is no Git or no
// repository. It runs nothing that the project or its config names.
std::vector<std::string> tracked_files(const std::string& folder);

}  // namespace vaultc::lint
