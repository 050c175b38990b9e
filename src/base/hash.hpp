#pragma once

#include <cstdint>
#include <string_view>

namespace vaultc {

// FNV-1a, which is the same in every build, as the name of a stored file must be. It is no
// defence against somebody who chooses a text to clash.
constexpr std::uint64_t stable_hash(std::string_view text) {
  constexpr std::uint64_t offset_basis = 14695981039346656037U;
  constexpr std::uint64_t prime = 1099511628211U;
  std::uint64_t hash = offset_basis;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
  return hash;
}

}  // namespace vaultc
