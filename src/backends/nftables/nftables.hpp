#pragma once

// Host rules for nftables, which knows addresses and ports but no names.

#include <string>
#include <vector>

#include "plan/fidelity.hpp"

namespace vaultc::nftables {

// A ruleset for `nft -f`, to load in a network namespace that holds only the command.
std::string compile(const plan::Plan& plan);
plan::FidelityReport fidelity(const plan::Plan& plan);

// For `run`: which TCP connections go to the gateway. The first that matches holds.
struct Redirect {
  access::AddressBlock block;
  access::PortRange ports = {1, 65535};
  bool to_gateway = true;
};

std::vector<Redirect> redirects(const access::Hosts& hosts);

}  // namespace vaultc::nftables
