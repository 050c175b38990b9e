#include "host/descriptor_passing.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <algorithm>
#include <array>
#include <cstring>
#include "base/diagnostic.hpp"

namespace vaultc::host {
namespace {

constexpr std::size_t most_passed_descriptors = 8;

struct alignas(cmsghdr) RoomForRights {
  std::array<char, CMSG_SPACE(most_passed_descriptors * sizeof(int))> bytes{};
};

}  // namespace

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw_system_error("make a socket pair");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::ptrdiff_t send_with(int socket, std::string_view bytes, std::span<const int> descriptors,
                         int flags) {
  iovec part{.iov_base = const_cast<char*>(bytes.data()), .iov_len = bytes.size()};
  msghdr envelope{.msg_iov = &part, .msg_iovlen = 1};
  RoomForRights room;
  if (!descriptors.empty()) {
    const std::size_t size = std::min(descriptors.size(), most_passed_descriptors) * sizeof(int);
    envelope.msg_control = room.bytes.data();
    envelope.msg_controllen = CMSG_SPACE(size);
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
    rights->cmsg_len = CMSG_LEN(size);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
  }
  return sendmsg(socket, &envelope, flags | MSG_NOSIGNAL);
}

Received receive_with(int socket, std::span<char> into, int flags) {
  iovec part{.iov_base = into.data(), .iov_len = into.size()};
  RoomForRights room;
  msghdr envelope{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = room.bytes.data(),
                  .msg_controllen = sizeof room};
  Received received{.size = recvmsg(socket, &envelope, flags)};
  const cmsghdr* rights = received.size > 0 ? CMSG_FIRSTHDR(&envelope) : nullptr;
  const std::size_t size = rights == nullptr ? 0 : rights->cmsg_len - CMSG_LEN(0);
  for (std::size_t at = 0; at < size; at += sizeof(int)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
    received.descriptors.emplace_back(number);
  }
  return received;
}

}  // namespace vaultc::host
