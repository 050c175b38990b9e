#include "exec/linux/channel.hpp"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "base/diagnostic.hpp"

namespace vaultc::exec {
namespace {

struct Envelope {
  Envelope() = default;
  Envelope(const Envelope&) = delete;

  std::array<std::int32_t, 2> body{};
  iovec part{body.data(), sizeof body};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

}  // namespace

Channel make_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_system_error("make a socket pair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void send_message(int channel, Message::Kind kind, int value, int descriptor) {
  Envelope envelope;
  envelope.body = {static_cast<std::int32_t>(kind), value};
  cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
  rights->cmsg_len = CMSG_LEN(sizeof descriptor);
  rights->cmsg_level = SOL_SOCKET;
  rights->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
  if (descriptor < 0) envelope.header.msg_controllen = 0;
  sendmsg(channel, &envelope.header, MSG_NOSIGNAL);  // a dead peer shows when we next receive
}

std::optional<Message> receive_message(int channel) {
  Envelope envelope;
  ssize_t size = 0;
  // A peer that ends with our messages unread gives one reset, ahead of what it sent.
  while ((size = recvmsg(channel, &envelope.header, MSG_CMSG_CLOEXEC)) < 0 &&
         (errno == EINTR || errno == ECONNRESET))
    continue;
  if (size != sizeof envelope.body) return std::nullopt;
  int descriptor = -1;
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header))
    std::memcpy(&descriptor, CMSG_DATA(rights), sizeof descriptor);
  return Message{static_cast<Message::Kind>(envelope.body[0]), envelope.body[1],
                 Descriptor(descriptor)};
}

}  // namespace vaultc::exec
