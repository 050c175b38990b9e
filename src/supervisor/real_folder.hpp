#pragma once

#include <string_view>

#include "base/descriptor.hpp"

namespace vaultc::supervisor {

// Follows no link, so that a running command cannot steer our work to a file outside. Closed if
// `path` holds one.
Descriptor open_real_folder(std::string_view path);

}  // namespace vaultc::supervisor
