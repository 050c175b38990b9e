#include "checkpoint/digest.hpp"

#include <sodium.h>

#include "base/diagnostic.hpp"
#include "base/sizes.hpp"
#include "checkpoint/file_access.hpp"

namespace vaultc::checkpoint {
namespace {

// This picks the code for this processor. It waits for first use, so other commands never pay.
void start_sodium() {
  static const bool has_started = sodium_init() >= 0;
  if (!has_started) throw Error(ErrorCode::system, "cannot start libsodium");
}

const unsigned char* as_unsigned(std::string_view content) {
  return reinterpret_cast<const unsigned char*>(content.data());
}

}  // namespace

Digest digest_of(std::string_view content) {
  start_sodium();
  Digest digest;
  crypto_generichash(digest.bytes.data(), digest_size, as_unsigned(content), content.size(),
                     nullptr, 0);
  return digest;
}

std::optional<Digest> digest_of_file(int file) {
  constexpr std::size_t block_size = 256 * kibibyte;
  start_sodium();
  crypto_generichash_state state;
  crypto_generichash_init(&state, nullptr, 0, digest_size);
  std::string block;
  for (std::uint64_t offset = 0;; offset += block.size()) {
    if (!read_at(file, offset, block_size, block)) return std::nullopt;
    if (block.empty()) break;
    crypto_generichash_update(&state, as_unsigned(block), block.size());
  }
  Digest digest;
  crypto_generichash_final(&state, digest.bytes.data(), digest_size);
  return digest;
}

std::string to_hex(const Digest& digest) {
  std::array<char, 2 * digest_size + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), digest.bytes.data(), digest_size);
}

std::optional<Digest> digest_from_hex(std::string_view text) {
  Digest digest;
  const bool is_hex = text.size() == 2 * digest_size &&
                      sodium_hex2bin(digest.bytes.data(), digest_size, text.data(), text.size(),
                                     nullptr, nullptr, nullptr) == 0;
  return is_hex ? std::optional(digest) : std::nullopt;
}

}  // namespace vaultc::checkpoint
