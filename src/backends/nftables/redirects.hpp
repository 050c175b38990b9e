#pragma once

// For `run`: which TCP connections in the sandbox's network go to the gateway. A redirect permits
// nothing, since the gateway judges what it is sent. It only settles whose loopback is meant.

#include <cstdint>
#include <span>
#include <vector>

#include "access/hosts.hpp"

namespace vaultc::nftables {

inline constexpr access::PortRange every_port = {.first = 1, .last = 65535};
inline constexpr std::uint16_t name_server_port = 53;

// In a shared sandbox, this bit of a socket's mark says that it means the host's loopback.
inline constexpr std::uint32_t to_host_mark = 1U << 24;

// In a list, the first that matches holds.
struct Redirect {
  access::AddressBlock block;
  access::PortRange ports = every_port;
  std::uint32_t mark = 0;  // bits that the socket's mark must have
  bool to_gateway = true;
};

// For a sandbox with one command. A published port stays the sandbox's own.
std::vector<Redirect> redirects(const access::Hosts& hosts,
                                std::span<const std::uint16_t> published_ports = {});

// For a sandbox whose commands have different rules.
std::vector<Redirect> shared_redirects();

// Whether a connection to this loopback address means the host's, and so needs `to_host_mark`.
bool goes_to_host(const access::Hosts& hosts, const access::Address& loopback, std::uint16_t port,
                  std::span<const std::uint16_t> published_ports = {});

}  // namespace vaultc::nftables
