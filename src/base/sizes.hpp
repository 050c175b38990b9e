#pragma once

// Numbers of bytes, as people write and read them. Every unit is a power of 1,024.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vaultc {

inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

// Such as "4096", "200M", "1.5 GiB" or "2gb". Nothing for other text, or past 1,024 TiB.
std::optional<std::uint64_t> parse_size(std::string_view text);
// Such as "200M", which `parse_size` reads back exactly.
std::string exact_size(std::uint64_t bytes);
// Such as "1.5 GiB".
std::string rounded_size(std::uint64_t bytes);

}  // namespace vaultc
