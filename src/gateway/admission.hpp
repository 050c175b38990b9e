#pragma once

// From the host that a client names to the addresses that it may be connected to.
//
// The name is judged first, since looking up a refused name would carry it to a name server. Then
// the addresses that it leads to are judged, and only those that passed are dialled, so a name
// server cannot change its answer between the check and the connection. A proxy that is given
// the name may pick any of its addresses, so there all must pass.

#include "gateway/clients.hpp"
#include "gateway/lookups.hpp"
#include "gateway/proxy_request.hpp"

namespace vaultc::gateway {

struct Route {
  // In the order to try them: the proxy's if there is one, or else the host's. None if it fails.
  Addresses addresses;
  const Proxy* proxy = nullptr;
  access::Endpoint target;  // to ask the proxy for
  Failure failure = Failure::host_unreachable;
  std::string reason;
};

class Admission {
 public:
  using Routed = std::function<void(Route)>;

  Admission(Loop& loop, const Outside& outside) : lookups_(loop, outside) {}

  // `proxy` is null for a direct connection.
  void route(const ClientRef& client, const access::Endpoint& asked, const Proxy* proxy,
             Routed done);

 private:
  struct Attempt {
    ClientRef client;
    access::Endpoint target;
    const Proxy* proxy = nullptr;
    Routed done;
  };

  void check_addresses(const Attempt& attempt, const Addresses& found);
  void lead_to(const Attempt& attempt, const Addresses& permitted);

  Lookups lookups_;
};

// Tells `client` that the user's proxy is why it cannot reach `target`. The route leads nowhere.
Route blame_proxy(Client& client, const access::Endpoint& target, const std::string& detail);

}  // namespace vaultc::gateway
