#pragma once

// From the host that a client names to the addresses that it may be connected to.

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "gateway/gateway.hpp"
#include "gateway/loop.hpp"

namespace vaultc::gateway {

struct Route {
  std::vector<access::Address> addresses;  // of the host, or of `proxy`; none if it fails
  const Proxy* proxy = nullptr;
  bool is_refused = false;
  std::string reason;
};

class Admission {
 public:
  using Routed = std::function<void(Route)>;

  Admission(Loop& loop, const Config& config) : loop_(loop), config_(config) {}

  bool permits_name(const std::string& name);
  void route(const access::Endpoint& target, const Routed& done);

 private:
  // An answer that is worked out once, however many connections wait for it.
  template <typename Answer>
  struct Shared {
    std::optional<Answer> answer;
    std::chrono::steady_clock::time_point when;
    std::vector<std::function<void(const Answer&)>> waiting;

    void settle(const Answer& found);
  };
  using Addresses = std::vector<access::Address>;

  void consent(const access::Endpoint& target, const access::Ruling& ruling,
               std::function<void(const bool&)> done);
  void look_up(const std::string& host, std::function<void(const Addresses&)> done);
  void check_addresses(const access::Endpoint& target, const Addresses& found, const Routed& done);
  Route refuse(const std::string& subject, const access::Ruling& ruling, const std::string& lead,
               const std::string& remedy);

  Loop& loop_;
  const Config& config_;
  std::map<access::Endpoint, Shared<bool>> consents_;
  std::map<std::string, Shared<Addresses>> lookups_;
  std::set<std::string> reported_;
};

}  // namespace vaultc::gateway
