#pragma once

// Both ends of TLS: the one that a command sees, and the one that must verify the host.

#include "gateway/inspection.hpp"
#include "inspector/authority.hpp"
#include "inspector/trusted_authorities.hpp"

namespace vaultc::inspector {

class Tls {
 public:
  explicit Tls(const gateway::InspectorSetUp& set_up);

  const Authority& authority() const { return authority_; }

  Owned<SSL> towards_client(const std::string& host);
  // Its handshake fails unless one of the user's authorities vouches for `host`.
  Owned<SSL> towards_server(const std::string& host);

 private:
  // Most commands never connect, so these are made when one does.
  void make_contexts();

  Authority authority_;
  std::string users_authorities_;
  std::optional<TrustedAuthorities> trusted_;
  Owned<SSL_CTX> serving_;
  Owned<SSL_CTX> connecting_;
};

}  // namespace vaultc::inspector
