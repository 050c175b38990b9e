#include "exec/common/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/diagnostic.hpp"
#include "base/json.hpp"

namespace vaultc::exec {
namespace {

constexpr std::size_t most_descriptors = 8;
constexpr std::uint32_t largest_message = std::uint32_t{256} << 20;

struct Header {
  std::int32_t number = 0;
  std::uint32_t size = 0;  // of the fields that follow
};

union Control {
  cmsghdr aligned;
  std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> bytes{};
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

std::vector<Descriptor> descriptors_in(const msghdr& envelope) {
  std::vector<Descriptor> descriptors;
  const cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
  const std::size_t size = rights == nullptr ? 0 : rights->cmsg_len - CMSG_LEN(0);
  for (std::size_t at = 0; at < size; at += sizeof(int)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
    fcntl(number, F_SETFD, FD_CLOEXEC);
    descriptors.emplace_back(number);
  }
  return descriptors;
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

  iovec part{.iov_base = bytes.data(), .iov_len = bytes.size()};
  msghdr envelope{.msg_iov = &part, .msg_iovlen = 1};
  Control control;
  if (!descriptors.empty()) {
    envelope.msg_control = control.bytes.data();
    envelope.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
    rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
  }
  while (part.iov_len > 0) {
    const ssize_t sent = sendmsg(socket_.get(), &envelope, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return false;
    part = {.iov_base = static_cast<char*>(part.iov_base) + sent,
            .iov_len = part.iov_len - static_cast<std::size_t>(sent)};
    envelope.msg_control = nullptr;
    envelope.msg_controllen = 0;
  }
  return true;
}

std::optional<Message> Channel::receive() const {
  Header header;
  iovec part{.iov_base = &header, .iov_len = sizeof header};
  Control control;
  msghdr envelope{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = control.bytes.data(),
                  .msg_controllen = sizeof control};
  ssize_t size = 0;
  while ((size = recvmsg(socket_.get(), &envelope, MSG_WAITALL)) < 0 && should_try_again())
    continue;
  if (size != sizeof header) return std::nullopt;

  Message message{.number = header.number, .descriptors = descriptors_in(envelope)};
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
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw_system_error("make a socket pair");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {.outer = Channel(Descriptor(ends[0])), .inner = Channel(Descriptor(ends[1]))};
}

}  // namespace vaultc::exec
