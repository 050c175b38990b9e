#pragma once

#include <string_view>

namespace vaultc::programs {

// True only if no awk would write a file or run a command for this script.
bool awk_script_only_reads(std::string_view script);

}  // namespace vaultc::programs
