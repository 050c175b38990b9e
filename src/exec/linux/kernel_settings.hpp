#pragma once

// The files under `/proc` and in a cgroup that each hold one value.

#include <string>
#include <string_view>

namespace vaultc::exec {

// Without its line break. Empty if it cannot be read.
std::string read_setting(const std::string& path);

// False, with `errno` set, if it cannot.
bool try_write_setting(const std::string& path, std::string_view value);
// Throws if it cannot.
void write_setting(const std::string& path, std::string_view value);

}  // namespace vaultc::exec
