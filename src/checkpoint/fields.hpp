#pragma once

// The fields of the store's files: numbers, least significant byte first; digests; and text, after
// its length.

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "checkpoint/digest.hpp"

namespace vaultc::checkpoint {

// Something in the store is missing, or is not what was written.
class Damage : public Error {
 public:
  explicit Damage(const std::string& what) : Error(ErrorCode::damaged_checkpoint, what) {}
};

template <std::unsigned_integral Number>
void append_number(std::string& out, Number number) {
  char bytes[sizeof number];
  for (std::size_t at = 0; at < sizeof number; ++at)
    bytes[at] = static_cast<char>(number >> 8 * at);
  out.append(bytes, sizeof number);
}

inline void append_digest(std::string& out, const Digest& digest) {
  out.append(reinterpret_cast<const char*>(digest.bytes.data()), digest_size);
}

inline void append_text(std::string& out, std::string_view text) {
  append_number(out, static_cast<std::uint32_t>(text.size()));
  out += text;
}

// Ends `record` with its own digest.
inline void seal(std::string& record) { append_digest(record, digest_of(record)); }

// Each reader throws Damage if too little is left.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  // For what `seal` made.
  static FieldReader of_sealed(std::string_view record) {
    FieldReader whole(record);
    const std::string_view body = whole.take(record.size() - std::min(record.size(), digest_size));
    if (whole.digest() != digest_of(body)) throw Damage("a record does not match its checksum");
    return FieldReader(body);
  }

  bool is_at_end() const { return rest_.empty(); }

  template <std::unsigned_integral Number>
  Number number() {
    const char* bytes = take(sizeof(Number)).data();
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < sizeof(Number); ++at)
      value |= std::uint64_t{static_cast<unsigned char>(bytes[at])} << 8 * at;
    return static_cast<Number>(value);
  }

  Digest digest() {
    Digest value;
    std::memcpy(value.bytes.data(), take(digest_size).data(), digest_size);
    return value;
  }

  std::string_view text() { return take(number<std::uint32_t>()); }

 private:
  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw Damage("a record is cut short");
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return part;
  }

  std::string_view rest_;
};

}  // namespace vaultc::checkpoint
