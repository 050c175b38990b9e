#pragma once

// Sets up a new network namespace. Starting `ip` and `nft` would cost more than the whole launch.

#include <cstdint>
#include <span>

#include "backends/nftables/nftables.hpp"

namespace vaultc::exec {

// Brings loopback up and makes every address local, so that a connection to anywhere gets as far
// as the redirect. There is still no way out. Throws if it fails.
void route_everything_to_loopback();

// False where the kernel lacks nftables or its NAT.
bool install_redirects(std::span<const nftables::Redirect> redirects, std::uint16_t gateway_port);

// After that: takes the mark off each arriving TCP packet but those for these ports.
bool keep_marks_for(std::span<const std::uint16_t> ports);

}  // namespace vaultc::exec
