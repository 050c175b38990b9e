#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "gateway/http.hpp"

namespace vaultc::gateway {

// Moves one direction of a connection. It holds at most one buffer, and only while bytes are on
// their way, so a slow reader slows its writer and an idle connection costs nothing.
class Pump {
 public:
  enum class Need : std::uint8_t { input, room, another_turn, nothing, reset };

  // Kernel buffers that no pump is using.
  using Spares = std::vector<Pipe>;

  // Sent before anything that is read.
  void send_first(std::string_view bytes) { pending_ += bytes; }
  // From now on only this body gets through. It begins with `start`.
  void limit_to(Body body, std::string_view start);
  // Does what it can without blocking. At the end of the input it closes that half of `to`.
  Need run(int from, int to, Spares& spares);

 private:
  std::ptrdiff_t fill(int from, Spares& spares);
  std::ptrdiff_t fill_from_body(Body& body, int from, int to);
  std::ptrdiff_t drain(int to);

  std::optional<Body> body_;
  std::string pending_;
  Pipe pipe_;
  std::size_t piped_ = 0;
};

}  // namespace vaultc::gateway
