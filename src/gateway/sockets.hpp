#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string>

#include "access/address.hpp"
#include "base/descriptor.hpp"

namespace vaultc::gateway {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  static SocketAddress of(const access::Address& address, std::uint16_t port);
  static SocketAddress local_to(int socket);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  access::Address address() const;
  std::uint16_t port() const;
};

inline const access::Address loopback_v4 = access::Address::from_v4(INADDR_LOOPBACK);
inline constexpr access::Address loopback_v6 = {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

// Port 0 picks a free one. Invalid, with `errno` set, if that fails.
Descriptor listen_on(const access::Address& address, std::uint16_t port, int type = SOCK_STREAM);

bool would_block();

// Appends what has arrived. False if the peer has gone.
bool receive(int socket, std::string& into);

// So that the peer sees a failure, and not a clean end.
void reset_on_close(int socket);

// Where a redirected connection was going.
std::optional<SocketAddress> original_destination(int socket);

// A mark is 0 where there is none, or the kernel does not tell it.
std::uint32_t mark_of(int socket);
void ask_for_marks(int datagram_socket);

struct Datagram {
  std::string bytes;
  SocketAddress sender;
  std::uint32_t mark = 0;
};

std::optional<Datagram> receive_datagram(int socket);

// Numbers as they are sent, the high byte first.
std::uint16_t read_16_bits(std::string_view bytes);
std::string as_16_bits(std::size_t number);
std::string as_32_bits(std::uint32_t number);

}  // namespace vaultc::gateway
