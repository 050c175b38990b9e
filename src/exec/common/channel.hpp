#pragma once

// Messages between vaultc's own processes, over a Unix stream socket. Each has a kind, named fields
// and perhaps some descriptors. The fields travel as CBOR, which unlike JSON holds any bytes.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/descriptor.hpp"
#include "base/json_fwd.hpp"

namespace vaultc::exec {

struct Message {
  std::int32_t number = 0;  // of its kind
  std::string encoded_fields;
  std::vector<Descriptor> descriptors;

  template <typename Kind>
  Kind kind() const {
    return static_cast<Kind>(number);
  }
  Json fields() const;
  // Invalid if there are not so many.
  Descriptor take_descriptor(std::size_t index);
};

std::string encode_fields(const Json& fields);

class Channel {
 public:
  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  int descriptor() const { return socket_.get(); }
  explicit operator bool() const { return static_cast<bool>(socket_); }
  void close() { socket_.reset(); }

  // False if the other end has gone.
  template <typename Kind>
  bool send(Kind kind, std::string_view encoded_fields = {},
            std::span<const int> descriptors = {}) const {
    return send_numbered(static_cast<std::int32_t>(kind), encoded_fields, descriptors);
  }
  // Waits for one. Nothing once the other end has gone.
  std::optional<Message> receive() const;
  // Whether `receive` would return at once.
  bool is_ready() const;

 private:
  bool send_numbered(std::int32_t number, std::string_view encoded_fields,
                     std::span<const int> descriptors) const;

  Descriptor socket_;
};

struct ChannelPair {
  Channel outer;
  Channel inner;
};

ChannelPair make_channel();

}  // namespace vaultc::exec
