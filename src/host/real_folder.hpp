#pragma once

#include <string_view>
#include "base/descriptor.hpp"

namespace vaultc::host {

// Follows no link, so that a running command cannot steer our work to a file outside. It is for use
// as a parent only. Closed, with `errno` set, if the path is missing or holds a link.
Descriptor open_real_folder(std::string_view path);

}  // namespace vaultc::host
