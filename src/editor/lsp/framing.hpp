#pragma once

// The protocol's messages on a stream of bytes: a `Content-Length` header, a blank line, a body.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace vaultc::editor {

inline constexpr std::size_t message_size_limit = std::size_t{64} << 20;

std::string framed(std::string_view body);

// After bytes that are no message, it goes on from the next header that it finds.
class MessageReader {
 public:
  void add(std::string_view bytes);
  // The next whole body. One whose length is malformed or too great is given as empty.
  std::optional<std::string> next();

 private:
  std::optional<std::string> take_body(std::size_t begin, std::size_t length);

  std::string buffer_;
  std::size_t at_ = 0;
  std::size_t searched_ = 0;  // of the body that is arriving
};

}  // namespace vaultc::editor
