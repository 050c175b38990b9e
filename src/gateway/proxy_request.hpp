#pragma once

// How a client of the proxy says where it wants to go: HTTP CONNECT, plain HTTP or SOCKS5.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "access/hosts.hpp"
#include "gateway/http.hpp"

namespace vaultc::gateway {

inline constexpr std::size_t request_size_limit = 32 << 10;

// The first eight are SOCKS5's reply codes.
enum class Failure : std::uint8_t {
  general = 1,
  not_allowed = 2,
  network_unreachable = 3,
  host_unreachable = 4,
  connection_refused = 5,
  timed_out = 6,
  unknown_command = 7,
  unknown_address_type = 8,
  needs_authentication,
  malformed,
};

// A plain HTTP request.
struct PlainRequest {
  RequestHead head;
  std::string authority;  // HOST or HOST:PORT
  std::string path;
};

struct ProxyRequest {
  enum class State : std::uint8_t { incomplete, malformed, complete };
  enum class Protocol : std::uint8_t { transparent, connect, http, socks };

  State state = State::incomplete;
  Protocol protocol = Protocol::transparent;
  Failure failure = Failure::malformed;  // if that is its state
  bool has_greeted = false;              // a SOCKS client then waits for `socks_greeting`
  access::Endpoint endpoint;
  std::optional<PlainRequest> plain;
  std::string early_data;  // what came after the request, or after the head of a plain one
};

// `received` is all that the client has sent.
ProxyRequest parse_proxy_request(std::string_view received);

// Nothing unless `received` starts with the whole head of a request for a path.
std::optional<PlainRequest> parse_plain_request(std::string_view received,
                                                const access::Endpoint& server);

// The HOST or HOST:PORT of an `http://` URL.
std::string http_authority(const access::Endpoint& server);

std::string socks_greeting();
std::string success_reply(ProxyRequest::Protocol protocol);
std::string failure_reply(ProxyRequest::Protocol protocol, Failure failure,
                          std::string_view reason);

}  // namespace vaultc::gateway
