#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace vaultc::host {

// Nothing if it is unset or empty.
std::optional<std::string> variable(std::string_view name);

std::string current_folder();
// From `HOME`; throws if that is not an absolute path.
std::string home_folder();
// The running program's own file.
std::string own_program();

}  // namespace vaultc::host
