#include "gateway/wire.hpp"

#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "base/diagnostic.hpp"
#include "base/strings_blob.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::size_t most_descriptors = 4;
constexpr std::size_t wire_read_size = 16 << 10;

using MessageSize = std::uint32_t;

struct alignas(cmsghdr) Rights {
  std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> bytes{};
};

}  // namespace

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw_system_error("make a socket pair");
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::ptrdiff_t send_with(int socket, std::string_view bytes,
                         std::span<const Descriptor> descriptors) {
  iovec part{.iov_base = const_cast<char*>(bytes.data()), .iov_len = bytes.size()};
  msghdr envelope{.msg_iov = &part, .msg_iovlen = 1};
  Rights room;
  if (const std::size_t count = std::min(descriptors.size(), most_descriptors); count > 0) {
    envelope.msg_control = room.bytes.data();
    envelope.msg_controllen = CMSG_SPACE(count * sizeof(int));
    cmsghdr* rights = CMSG_FIRSTHDR(&envelope);
    rights->cmsg_len = CMSG_LEN(count * sizeof(int));
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    for (std::size_t at = 0; at < count; ++at) {
      const int number = descriptors[at].get();
      std::memcpy(CMSG_DATA(rights) + at * sizeof number, &number, sizeof number);
    }
  }
  return sendmsg(socket, &envelope, MSG_NOSIGNAL | MSG_DONTWAIT);
}

std::ptrdiff_t receive_with(int socket, std::span<char> into, std::deque<Descriptor>& descriptors) {
  iovec part{.iov_base = into.data(), .iov_len = into.size()};
  Rights room;
  msghdr envelope{.msg_iov = &part,
                  .msg_iovlen = 1,
                  .msg_control = room.bytes.data(),
                  .msg_controllen = sizeof room};
  const ssize_t size = recvmsg(socket, &envelope, MSG_DONTWAIT);
  const cmsghdr* rights = size > 0 ? CMSG_FIRSTHDR(&envelope) : nullptr;
  const std::size_t rights_size = rights == nullptr ? 0 : rights->cmsg_len - CMSG_LEN(0);
  for (std::size_t at = 0; at < rights_size; at += sizeof(int)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights) + at, sizeof number);
    descriptors.emplace_back(number);
  }
  return size;
}

void Wire::send(const Words& words, int descriptor) {
  if (descriptor >= 0) outgoing_descriptors_.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  const bool is_flushing = !outgoing_.empty();
  const std::string blob = pack_strings(words);
  const auto size = static_cast<MessageSize>(blob.size());
  outgoing_.append(reinterpret_cast<const char*>(&size), sizeof size) += blob;
  if (!is_flushing) flush();
}

void Wire::flush() {
  while (!outgoing_.empty()) {
    const std::ptrdiff_t sent = send_with(socket_.get(), outgoing_, outgoing_descriptors_);
    if (sent < 0 && would_block()) return socket_.when_writable([this] { flush(); });
    // Both ends then read that it is over.
    if (sent < 0) shutdown(socket_.get(), SHUT_RDWR);
    outgoing_.erase(0, sent < 0 ? std::string::npos : static_cast<std::size_t>(sent));
    outgoing_descriptors_.clear();
  }
}

std::optional<Words> Wire::receive() {
  while (!is_closed_) {
    MessageSize size = 0;
    if (incoming_.size() >= sizeof size) std::memcpy(&size, incoming_.data(), sizeof size);
    if (incoming_.size() >= sizeof size + size) {
      std::optional<Words> words = unpack_strings({incoming_.data() + sizeof size, size});
      incoming_.erase(0, sizeof size + size);
      if (words && !words->empty()) return words;
      is_closed_ = true;
      break;
    }
    std::array<char, wire_read_size> chunk;
    const std::ptrdiff_t got = receive_with(socket_.get(), chunk, incoming_descriptors_);
    if (got < 0 && would_block()) break;
    is_closed_ =
        got <= 0 || size > message_size_limit || incoming_descriptors_.size() > most_descriptors;
    if (got > 0) incoming_.append(chunk.data(), static_cast<std::size_t>(got));
  }
  return std::nullopt;
}

Descriptor Wire::take_descriptor() {
  if (incoming_descriptors_.empty()) return {};
  Descriptor oldest = std::move(incoming_descriptors_.front());
  incoming_descriptors_.pop_front();
  return oldest;
}

}  // namespace vaultc::gateway
