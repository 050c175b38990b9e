#pragma once

// From the host that a client names to the addresses that it may be connected to.
//
// The name is judged first, since looking up a refused name would carry it to a name server. Then
// the addresses that it leads to are judged, and only those that passed are dialled, so a name
// server cannot change its answer between the check and the connection.

#include "gateway/clients.hpp"
#include "gateway/lookups.hpp"

namespace vaultc::gateway {

struct Route {
  Addresses addresses;  // of the host, or of `proxy`; none if it fails
  const Proxy* proxy = nullptr;
  bool is_refused = false;
  std::string reason;
};

class Admission {
 public:
  using Routed = std::function<void(Route)>;

  Admission(Loop& loop, const Outside& outside) : outside_(outside), lookups_(loop, outside) {}

  void route(const ClientRef& client, const access::Endpoint& asked, const Routed& done);

 private:
  void check_addresses(const ClientRef& client, const access::Endpoint& target,
                       const Addresses& found, const Routed& done);
  void lead_to(const access::Endpoint& target, const Addresses& permitted, const Routed& done);

  const Outside& outside_;
  Lookups lookups_;
};

}  // namespace vaultc::gateway
