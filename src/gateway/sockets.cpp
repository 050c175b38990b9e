#include "gateway/sockets.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace vaultc::gateway {
namespace {

constexpr int backlog = 4096;
constexpr std::size_t read_size = 8192;
constexpr std::size_t control_size = 64;         // room for a mark
constexpr int original_destination_option = 80;  // SO_ORIGINAL_DST, for both families
#ifdef __linux__
constexpr int receive_mark_option = 75;  // SO_RCVMARK, which is newer than some headers
#endif

}  // namespace

SocketAddress SocketAddress::of(const access::Address& address, std::uint16_t port) {
  SocketAddress made;
  if (address.is_v4()) {
    auto& v4 = reinterpret_cast<sockaddr_in&>(made.storage);
    v4.sin_family = AF_INET;
    v4.sin_port = htons(port);
    v4.sin_addr.s_addr = htonl(address.v4());
    made.size = sizeof v4;
  } else {
    auto& v6 = reinterpret_cast<sockaddr_in6&>(made.storage);
    v6.sin6_family = AF_INET6;
    v6.sin6_port = htons(port);
    std::memcpy(&v6.sin6_addr, address.bytes.data(), address.bytes.size());
    made.size = sizeof v6;
  }
  return made;
}

SocketAddress SocketAddress::local_to(int socket) {
  SocketAddress made;
  getsockname(socket, made.get(), &made.size);
  return made;
}

access::Address SocketAddress::address() const {
  if (storage.ss_family == AF_INET)
    return access::Address::from_v4(
        ntohl(reinterpret_cast<const sockaddr_in&>(storage).sin_addr.s_addr));
  access::Address address;
  std::memcpy(address.bytes.data(), &reinterpret_cast<const sockaddr_in6&>(storage).sin6_addr,
              address.bytes.size());
  return address;
}

// It has the same place in both families.
std::uint16_t SocketAddress::port() const {
  return ntohs(reinterpret_cast<const sockaddr_in&>(storage).sin_port);
}

Descriptor listen_on(const access::Address& address, std::uint16_t port, int type) {
  SocketAddress where = SocketAddress::of(address, port);
  Descriptor listener(socket(where.storage.ss_family, type, 0));
  const int yes = 1;
  const bool works = listener && fcntl(listener.get(), F_SETFD, FD_CLOEXEC) == 0 &&
                     (type != SOCK_STREAM || setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR,
                                                        &yes, sizeof yes) == 0) &&
                     bind(listener.get(), where.get(), where.size) == 0 &&
                     (type != SOCK_STREAM || listen(listener.get(), backlog) == 0);
  return works ? std::move(listener) : Descriptor();
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

bool receive(int socket, std::string& into) {
  std::array<char, read_size> chunk;
  const ssize_t size = read(socket, chunk.data(), chunk.size());
  if (size > 0) into.append(chunk.data(), static_cast<std::size_t>(size));
  return size > 0 || (size < 0 && would_block());
}

void reset_on_close(int socket) {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

std::optional<SocketAddress> original_destination(int socket) {
  SocketAddress found = SocketAddress::local_to(socket);
  const int level = found.storage.ss_family == AF_INET ? IPPROTO_IP : IPPROTO_IPV6;
  if (getsockopt(socket, level, original_destination_option, found.get(), &found.size) != 0)
    return std::nullopt;
  return found;
}

std::uint32_t mark_of([[maybe_unused]] int socket) {
  std::uint32_t mark = 0;
#ifdef __linux__
  socklen_t size = sizeof mark;
  getsockopt(socket, SOL_SOCKET, SO_MARK, &mark, &size);
#endif
  return mark;
}

void ask_for_marks([[maybe_unused]] int datagram_socket) {
#ifdef __linux__
  const int yes = 1;
  setsockopt(datagram_socket, SOL_SOCKET, receive_mark_option, &yes, sizeof yes);
#endif
}

std::optional<Datagram> receive_datagram(int socket) {
  Datagram datagram;
  std::array<char, read_size> chunk;
  iovec part{.iov_base = chunk.data(), .iov_len = chunk.size()};
  alignas(cmsghdr) std::array<char, control_size> control{};
  msghdr header{.msg_name = datagram.sender.get(),
                .msg_namelen = datagram.sender.size,
                .msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
  const ssize_t size = recvmsg(socket, &header, 0);
  if (size < 0) return std::nullopt;
  datagram.bytes.assign(chunk.data(), static_cast<std::size_t>(size));
  datagram.sender.size = header.msg_namelen;
#ifdef __linux__
  const cmsghdr* note = CMSG_FIRSTHDR(&header);
  if (note != nullptr && note->cmsg_level == SOL_SOCKET && note->cmsg_type == SO_MARK)
    std::memcpy(&datagram.mark, CMSG_DATA(note), sizeof datagram.mark);
#endif
  return datagram;
}

std::uint16_t read_16_bits(std::string_view bytes) {
  const auto high = static_cast<unsigned char>(bytes.at(0));
  const auto low = static_cast<unsigned char>(bytes.at(1));
  return static_cast<std::uint16_t>(high << 8 | low);
}

std::string as_16_bits(std::size_t number) {
  return {static_cast<char>(number >> 8), static_cast<char>(number)};
}

std::string as_32_bits(std::uint32_t number) {
  return as_16_bits(number >> 16) + as_16_bits(number);
}

}  // namespace vaultc::gateway
