#include "exec/common/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "base/json.hpp"
#include "host/descriptor_passing.hpp"

namespace vaultc::exec {
namespace {

constexpr std::uint32_t largest_message = std::uint32_t{256} << 20;

struct Header {
  std::int32_t number = 0;
  std::uint32_t size = 0;  // of the fields that follow
};

// A peer that ends with our messages unread gives one reset, ahead of what it sent.
bool should_try_again() { return errno == EINTR || errno == ECONNRESET; }

bool receive_exactly(int socket, char* into, std::size_t size) {
  while (size > 0) {
    const ssize_t got = recv(socket, into, size, 0);
    if (got < 0 && should_try_again()) continue;
    if (got <= 0) return false;
    into += got;
    size -= static_cast<std::size_t>(got);
  }
  return true;
}

}  // namespace

Json Message::fields() const { return Json::from_cbor(encoded_fields); }

Descriptor Message::take_descriptor(std::size_t index) {
  return index < descriptors.size() ? std::move(descriptors[index]) : Descriptor();
}

std::string encode_fields(const Json& fields) {
  std::string bytes;
  Json::to_cbor(fields, bytes);
  return bytes;
}

bool Channel::send_numbered(std::int32_t number, std::string_view encoded_fields,
                            std::span<const int> descriptors) const {
  const Header header{.number = number, .size = static_cast<std::uint32_t>(encoded_fields.size())};
  std::string bytes(reinterpret_cast<const char*>(&header), sizeof header);
  bytes += encoded_fields;

  for (std::string_view rest = bytes; !rest.empty();) {
    const std::ptrdiff_t sent = host::send_with(socket_.get(), rest, descriptors, 0);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return false;
    rest.remove_prefix(static_cast<std::size_t>(sent));
    descriptors = {};
  }
  return true;
}

std::optional<Message> Channel::receive() const {
  Header header;
  const std::span room(reinterpret_cast<char*>(&header), sizeof header);
  host::Received received;
  do {
    received = host::receive_with(socket_.get(), room, MSG_WAITALL);
  } while (received.size < 0 && should_try_again());
  if (received.size != sizeof header) return std::nullopt;
  for (const Descriptor& each : received.descriptors) fcntl(each.get(), F_SETFD, FD_CLOEXEC);

  Message message{.number = header.number, .descriptors = std::move(received.descriptors)};
  if (header.size > largest_message) return std::nullopt;
  message.encoded_fields.resize(header.size);
  if (!receive_exactly(socket_.get(), message.encoded_fields.data(), header.size))
    return std::nullopt;
  return message;
}

bool Channel::is_ready() const {
  pollfd waiting{.fd = socket_.get(), .events = POLLIN};
  return poll(&waiting, 1, 0) > 0;
}

ChannelPair make_channel() {
  auto [outer, inner] = host::make_socket_pair();
  return {.outer = Channel(std::move(outer)), .inner = Channel(std::move(inner))};
}

}  // namespace vaultc::exec
