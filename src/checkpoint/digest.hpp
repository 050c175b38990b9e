#pragma once

// The name of a piece of content: its BLAKE2b-256. A command chooses what files hold, so a hash
// whose collisions can be made would let it plant content in a checkpoint.

#include <array>
#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace vaultc::checkpoint {

inline constexpr std::size_t digest_size = 32;

struct Digest {
  std::array<unsigned char, digest_size> bytes{};

  bool operator==(const Digest&) const = default;
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const noexcept {
    std::size_t start = 0;
    std::memcpy(&start, digest.bytes.data(), sizeof start);
    return start;
  }
};

using Digests = std::unordered_set<Digest, DigestHash>;

Digest digest_of(std::string_view content);
// Of an open file, from its start. Nothing, with `errno` set, if it cannot be read.
std::optional<Digest> digest_of_file(int file);

std::string to_hex(const Digest& digest);
std::optional<Digest> digest_from_hex(std::string_view text);

}  // namespace vaultc::checkpoint
