#pragma once

// The numbers of SOCKS5 (RFC 1928), which the gateway speaks both as a server and as a client.

#include <cstddef>
#include <optional>
#include <string_view>

namespace vaultc::gateway::socks {

inline constexpr char version = 5;
inline constexpr char connect_command = 1;
inline constexpr char succeeded = 0;

inline constexpr char no_authentication = 0;
inline constexpr char password_authentication = 2;
inline constexpr char no_acceptable_method = '\xFF';

inline constexpr char v4_address = 1;
inline constexpr char name_address = 3;
inline constexpr char v6_address = 4;

// A request or reply is the version, a command or outcome, a zero, the address's type, the
// address, and a port. A name follows its length.
inline constexpr std::size_t address_type_offset = 3;
inline constexpr std::size_t address_offset = 4;
inline constexpr std::size_t port_size = 2;
inline constexpr std::size_t v4_size = 4;
inline constexpr std::size_t v6_size = 16;

// The size of a message, from more than `address_offset` of its bytes. Nothing if the type of its
// address is unknown.
inline std::optional<std::size_t> message_size(std::string_view start) {
  const std::size_t name_size = 1 + static_cast<unsigned char>(start[address_offset]);
  switch (start[address_type_offset]) {
    case v4_address: return address_offset + v4_size + port_size;
    case v6_address: return address_offset + v6_size + port_size;
    case name_address: return address_offset + name_size + port_size;
    default: return std::nullopt;
  }
}

}  // namespace vaultc::gateway::socks
