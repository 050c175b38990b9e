#pragma once

// Files into and out of a session's /tmp. Its commands can put links anywhere in there, and other
// users can in the host's, so neither side follows one.

#include <span>
#include <string>

#include "exec/common/shared_space.hpp"

namespace vaultc::engine {

// Each of `paths` is in /tmp: the host's, or else the folder that is open as `source`. Only a
// regular file of the user's own, with one name and at most 64 MiB, is copied; any other is passed
// over.
void copy_into_session(const exec::Entrance& entrance, std::span<const std::string> paths,
                       int source = -1);

// Reads and removes a small file at the top of it. Empty if there is none.
std::string take_from_session(const exec::Entrance& entrance, const std::string& name);

}  // namespace vaultc::engine
