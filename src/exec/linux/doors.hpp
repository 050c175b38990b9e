#pragma once

#include <span>

#include "backends/recipe/recipe.hpp"
#include "exec/common/network_access.hpp"

namespace vaultc::exec {

// In a new network namespace: sets it up, and sends the gateway's listeners down `channel`.
void open_doors(recipe::Network network, std::span<const nftables::Redirect> redirects,
                const Channel& channel);

// From the message that `open_doors` sent.
gateway::Doors doors_in(Message message);

}  // namespace vaultc::exec
