#pragma once

// All that the gateway needs of the machine that it runs on.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/address.hpp"
#include "gateway/dns.hpp"
#include "gateway/upstream.hpp"

namespace vaultc::gateway {

struct Outside {
  Upstream upstream;
  // These two block, run on threads of their own, and may outlive the gateway.
  std::function<std::vector<access::Address>(const std::string& name)> resolve;
  std::function<dns::Answer(const std::string& name, dns::Type type)> fetch_records;
};

// `environment` holds the user's variables, as "NAME=value". A static program cannot load the
// name service's modules, so it gives the path of `getent`; without one, `getaddrinfo` is asked.
// No setting makes this fail: a bad one fails the connections that need it.
Outside this_machine(std::span<const std::string> environment,
                     const std::optional<std::string>& getent);

}  // namespace vaultc::gateway
