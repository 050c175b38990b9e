#pragma once

// The user's own proxies, through which permitted connections go on. The variables are read as
// curl reads them, except that `HTTP_PROXY` counts too.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "access/hosts.hpp"

namespace vaultc::gateway {

struct Proxy {
  enum class Kind : std::uint8_t { http, socks4, socks4a, socks5, socks5h };

  Kind kind = Kind::http;
  access::Endpoint endpoint;
  std::string user;
  std::string password;
  std::string variable;  // that named it
  // Why it cannot be used. What needs it then fails: going around it would be worse.
  std::string fault;

  static Proxy parse(const std::string& variable, std::string_view url);

  // Otherwise it is given an address.
  bool resolves_names() const { return kind != Kind::socks4 && kind != Kind::socks5; }
  bool has_credentials() const { return !user.empty() || !password.empty(); }
  // A whole line for the head of a request, or nothing.
  std::string authorization_field() const;
};

enum class Traffic : std::uint8_t { plain_http, other };

struct Upstream {
  std::optional<Proxy> plain;           // for plain HTTP, and all else on port 80
  std::optional<Proxy> secure;          // for the rest
  std::vector<std::string> exceptions;  // NO_PROXY

  // `environment` holds "NAME=value".
  static Upstream from(std::span<const std::string> environment);

  // Null for a direct connection.
  const Proxy* proxy_for(const access::Endpoint& target, Traffic traffic) const;
};

}  // namespace vaultc::gateway
