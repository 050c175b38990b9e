#include "gateway/sockets.hpp"

#include <fcntl.h>
#include <netinet/in.h>

#include <cerrno>
#include <cstring>

namespace vaultc::gateway {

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
                     (type != SOCK_STREAM || listen(listener.get(), 4096) == 0);
  return works ? std::move(listener) : Descriptor();
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace vaultc::gateway
