#pragma once

// The user's own proxy, through which permitted connections go on.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/hosts.hpp"

namespace vaultc::gateway {

struct Proxy {
  access::Endpoint endpoint;
  std::string credentials;  // "user:password", or empty

  // Throws for anything but an `http://` proxy: going around it would be worse.
  static Proxy parse(std::string_view url);
  std::string connect_request(const access::Endpoint& target) const;
};

struct Upstream {
  std::optional<Proxy> secure;  // HTTPS_PROXY
  std::optional<Proxy> plain;   // HTTP_PROXY, for port 80
  std::string exceptions;       // NO_PROXY

  static Upstream from(std::span<const std::string> environment);

  // Null for a direct connection.
  const Proxy* proxy_for(const access::Endpoint& target) const;
};

}  // namespace vaultc::gateway
