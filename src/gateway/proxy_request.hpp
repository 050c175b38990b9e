#pragma once

// How a client of the proxy says where it wants to go: HTTP CONNECT, plain HTTP or SOCKS5.

#include <cstdint>
#include <string>
#include <string_view>

#include "access/hosts.hpp"

namespace vaultc::gateway {

inline constexpr std::size_t request_size_limit = 32 << 10;

struct ProxyRequest {
  enum class State : std::uint8_t { incomplete, malformed, complete };
  enum class Protocol : std::uint8_t { transparent, connect, http, socks };

  State state = State::incomplete;
  Protocol protocol = Protocol::transparent;
  access::Endpoint endpoint;
  bool has_greeted = false;  // a SOCKS client then waits for `socks_greeting`
  std::string forward;       // what the server should get first
};

inline constexpr std::string_view socks_greeting("\5\0", 2);

// `received` is all that the client has sent.
ProxyRequest parse_proxy_request(std::string_view received);

std::string success_reply(ProxyRequest::Protocol protocol);
std::string failure_reply(ProxyRequest::Protocol protocol, bool is_refusal,
                          std::string_view reason);

}  // namespace vaultc::gateway
