#pragma once

#include <sys/socket.h>

#include <cstdint>

#include "access/address.hpp"
#include "base/descriptor.hpp"

namespace vaultc::gateway {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  static SocketAddress of(const access::Address& address, std::uint16_t port);
  static SocketAddress local_to(int socket);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  access::Address address() const;
  std::uint16_t port() const;
};

inline const access::Address loopback_v4 = access::Address::from_v4(0x7F000001);
inline constexpr access::Address loopback_v6 = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

// Port 0 picks a free one. Invalid, with `errno` set, if that fails.
Descriptor listen_on(const access::Address& address, std::uint16_t port, int type = SOCK_STREAM);

bool would_block();

}  // namespace vaultc::gateway
