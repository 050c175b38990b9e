#pragma once

#include <span>

#include "backends/recipe/recipe.hpp"
#include "exec/common/network_access.hpp"

namespace vaultc::exec {

// In a new network namespace: sets it up, and sends the gateway's listeners down `channel`.
void open_doors(recipe::Network network, std::span<const nftables::Redirect> redirects,
                const Channel& channel);

inline constexpr const char* marks_setting = "/proc/sys/net/ipv4/tcp_fwmark_accept";

// After `open_doors`, for a gateway with several clients: an accepted connection then carries its
// client's mark, which tells the gateway whose it is.
void pass_marks_on(recipe::Network network);

// From the message that `open_doors` sent.
gateway::Doors doors_in(Message message);

}  // namespace vaultc::exec
