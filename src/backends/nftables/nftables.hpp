#pragma once

// Host rules for nftables, which knows addresses and ports but no names.

#include <string>
#include <vector>

#include "backends/nftables/redirects.hpp"
#include "plan/fidelity.hpp"

namespace vaultc::nftables {

// A ruleset for `nft -f`, to load in a network namespace that holds only the command.
std::string compile(const plan::Plan& plan);
plan::FidelityReport fidelity(const plan::Plan& plan);

}  // namespace vaultc::nftables
