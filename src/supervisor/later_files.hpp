#pragma once

// Files that agents rightly edit, but that something outside the sandbox runs later. The list
// agrees with `stdlib/private/later.star`.

#include <string>
#include <string_view>
#include <vector>

namespace vaultc::supervisor {

bool runs_later(std::string_view workspace, std::string_view path);

// Those that a folder or link would bring along if it were put at `path`.
std::vector<std::string> later_files_beneath(std::string_view workspace, std::string_view path);

}  // namespace vaultc::supervisor
