#pragma once

#include <string_view>

namespace vaultc::programs {

// True only if no sed would write a file or run a command for this script.
bool sed_script_only_reads(std::string_view script);
// The same, if it would not read a file of its own choosing either.
bool sed_script_opens_nothing(std::string_view script);

}  // namespace vaultc::programs
