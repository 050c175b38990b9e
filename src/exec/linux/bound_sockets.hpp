#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::exec {

// The files of the Unix sockets that are bound in our network namespace, as far as they can be
// found. Each is checked by its inode, since whoever bound it chose its name.
std::vector<Descriptor> open_bound_sockets(std::span<const std::string> folders);

}  // namespace vaultc::exec
