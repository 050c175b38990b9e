#pragma once

// All that the gateway needs of the machine that it runs on.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "access/address.hpp"
#include "gateway/upstream.hpp"

namespace vaultc::gateway {

struct Outside {
  Upstream upstream;
  // Blocks, runs on a thread of its own, and may outlive the gateway.
  std::function<std::vector<access::Address>(const std::string& name)> resolve;
};

// `environment` holds the user's variables, as "NAME=value". A static program cannot load the
// name service's modules, so it gives the path of `getent`; without one, `getaddrinfo` is asked.
Outside this_machine(std::span<const std::string> environment,
                     const std::optional<std::string>& getent);

}  // namespace vaultc::gateway
