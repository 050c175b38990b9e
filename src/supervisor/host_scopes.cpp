#include "supervisor/host_scopes.hpp"

#include <bit>

#include "backends/nftables/redirects.hpp"
#include "judge/start_terms.hpp"

namespace vaultc::supervisor {
namespace {

constexpr int launch_bits = std::popcount(launch_mask);
static_assert((judge::scope_limit << launch_bits) <= gateway::client_mark_mask);

}  // namespace

gateway::ClientId client_for(gateway::ClientId launch, std::size_t scope) {
  return launch | static_cast<gateway::ClientId>(scope << launch_bits);
}

void admit_launch(gateway::Gateway& gateway, gateway::ClientId launch, const access::Hosts& hosts,
                  std::span<const access::Hosts> scopes, const gateway::InspectorDoor& inspector) {
  if (scopes.empty()) gateway.admit(launch, hosts, inspector);
  for (std::size_t scope = 0; scope < scopes.size(); ++scope)
    gateway.admit(client_for(launch, scope), scopes[scope], inspector);
}

void dismiss_launch(gateway::Gateway& gateway, gateway::ClientId launch, std::size_t scope_count) {
  for (std::size_t scope = 0; scope < std::max<std::size_t>(scope_count, 1); ++scope)
    gateway.dismiss(client_for(launch, scope));
}

std::uint32_t mark_for(const exec::Call& call, gateway::ClientId launch, const plan::Plan& plan,
                       std::span<const std::uint16_t> own_ports) {
  const access::Hosts& hosts = plan.host_scopes.empty() ? plan.hosts : plan.host_scopes[call.scope];
  const bool means_host = call.address.is_loopback() &&
                          nftables::goes_to_host(hosts, call.address, call.port, own_ports);
  return client_for(launch, call.scope) | (means_host ? nftables::to_host_mark : 0);
}

}  // namespace vaultc::supervisor
