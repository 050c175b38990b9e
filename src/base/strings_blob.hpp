#pragma once

// A list of any bytes, which JSON cannot hold: each is its length, a space, itself and a newline.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc {

std::string pack_strings(std::span<const std::string> strings);
// Nothing if it is damaged.
std::optional<std::vector<std::string>> unpack_strings(std::string_view blob);

}  // namespace vaultc
