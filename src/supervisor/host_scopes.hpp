#pragma once

// Where a script's commands have different hosts, the launch is several clients of the gateway, one
// for each scope. A socket's mark says which.

#include <cstdint>
#include <span>

#include "exec/common/listener.hpp"
#include "gateway/gateway.hpp"
#include "plan/plan.hpp"

namespace vaultc::supervisor {

// The bits of a client's id that name its launch. The scope is in those above.
inline constexpr gateway::ClientId launch_mask = 0xFFFF;

// For a gateway that serves one launch. Its only client is 0, but no mark can say that.
inline gateway::ClientId lone_launch(std::span<const access::Hosts> scopes) {
  return scopes.empty() ? 0 : 1;
}

gateway::ClientId client_for(gateway::ClientId launch, std::size_t scope);

// As one client with `hosts` if there are no `scopes`.
void admit_launch(gateway::Gateway& gateway, gateway::ClientId launch, const access::Hosts& hosts,
                  std::span<const access::Hosts> scopes, const gateway::InspectorDoor& inspector);
void dismiss_launch(gateway::Gateway& gateway, gateway::ClientId launch, std::size_t scope_count);

// For the socket of a `connect_to_address` call. `own_ports` stay the sandbox's own.
std::uint32_t mark_for(const exec::Call& call, gateway::ClientId launch, const plan::Plan& plan,
                       std::span<const std::uint16_t> own_ports);

}  // namespace vaultc::supervisor
