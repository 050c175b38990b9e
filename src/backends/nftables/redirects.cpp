#include "backends/nftables/redirects.hpp"

#include <array>

namespace vaultc::nftables {
namespace {

using Redirects = std::vector<Redirect>;

access::AddressBlock block_of(std::string_view text) {
  return access::AddressBlock::parse(text).value();
}

std::array<access::AddressBlock, 2> localhost_blocks() {
  return {block_of("127.0.0.1"), block_of("::1")};
}

Redirect kept_inside(const access::AddressBlock& block, access::PortRange ports = every_port) {
  return {.block = block, .ports = ports, .to_gateway = false};
}

Redirect name_server_stays() {
  return kept_inside(block_of("127.0.0.1"), {.first = name_server_port, .last = name_server_port});
}

// The parts of the host's `localhost` that a rule names. A block must list its ports to take them
// from the sandbox.
std::vector<access::AddressBlock> named_localhost(const access::HostEntry& entry) {
  const bool by_name =
      entry.host.kind == access::HostPattern::Kind::name && entry.host.name == "localhost";
  const bool by_block =
      entry.host.kind == access::HostPattern::Kind::block && !entry.ports.is_any();
  std::vector<access::AddressBlock> named;
  for (const access::AddressBlock& block : localhost_blocks()) {
    if (by_name || (by_block && entry.host.block.contains(block.first))) named.push_back(block);
  }
  return named;
}

std::vector<access::AddressBlock> named_other_loopback(const access::HostEntry& entry) {
  const bool is_loopback = entry.host.kind == access::HostPattern::Kind::block &&
                           block_of("127.0.0.0/8").contains(entry.host.block.first);
  if (!is_loopback) return {};
  return {entry.host.block};
}

std::optional<Redirect> overlap(const Redirect& one, const Redirect& other) {
  const access::PortRange ports{.first = std::max(one.ports.first, other.ports.first),
                                .last = std::min(one.ports.last, other.ports.last)};
  const auto [wide, narrow] = std::minmax(
      one.block, other.block, [](const auto& a, const auto& b) { return a.prefix < b.prefix; });
  if (ports.first > ports.last || !wide.contains(narrow.first)) return std::nullopt;
  return Redirect{.block = narrow, .ports = ports};
}

using NamedBlocks = std::vector<access::AddressBlock> (*)(const access::HostEntry&);

Redirects opened_by(const access::Hosts& hosts, access::Standing standing, NamedBlocks named) {
  Redirects opened;
  for (const access::HostEntry& entry : hosts.entries) {
    if (entry.decision == access::Decision::forbidden || entry.standing != standing) continue;
    for (const access::AddressBlock& block : named(entry)) {
      if (entry.ports.is_any()) opened.push_back({.block = block});
      for (const access::PortRange ports : entry.ports.ranges)
        opened.push_back({.block = block, .ports = ports});
    }
  }
  return opened;
}

// An edited policy opens what both of its versions do.
void add_opened(Redirects& all, const access::Hosts& hosts, NamedBlocks named) {
  std::ranges::copy(opened_by(hosts, access::Standing::trusted, named), std::back_inserter(all));
  const Redirects edited = opened_by(hosts, access::Standing::edited_only, named);
  for (const Redirect& accepted : opened_by(hosts, access::Standing::accepted_only, named)) {
    for (const Redirect& other : edited) {
      if (const std::optional<Redirect> both = overlap(accepted, other)) all.push_back(*both);
    }
  }
}

void add_everything_else(Redirects& all) {
  all.push_back(kept_inside(block_of("127.0.0.0/8")));
  all.push_back({.block = block_of("0.0.0.0/0")});
  all.push_back({.block = block_of("::/0")});
}

}  // namespace

Redirects redirects(const access::Hosts& hosts, std::span<const std::uint16_t> published_ports) {
  Redirects all = {name_server_stays()};
  for (const std::uint16_t port : published_ports) {
    for (const access::AddressBlock& block : localhost_blocks())
      all.push_back(kept_inside(block, {.first = port, .last = port}));
  }
  add_opened(all, hosts, named_localhost);
  for (const access::AddressBlock& block : localhost_blocks()) all.push_back(kept_inside(block));
  add_opened(all, hosts, named_other_loopback);
  add_everything_else(all);
  return all;
}

Redirects shared_redirects() {
  Redirects all = {name_server_stays(),
                   {.block = block_of("127.0.0.0/8"), .mark = to_host_mark},
                   {.block = block_of("::1"), .mark = to_host_mark},
                   kept_inside(block_of("::1"))};
  add_everything_else(all);
  return all;
}

bool goes_to_host(const access::Hosts& hosts, const access::Address& loopback, std::uint16_t port,
                  std::span<const std::uint16_t> published_ports) {
  const access::Address address = loopback.destination();
  for (const Redirect& redirect : redirects(hosts, published_ports)) {
    const bool has_port = redirect.ports.first <= port && port <= redirect.ports.last;
    if (has_port && redirect.block.contains(address)) return redirect.to_gateway;
  }
  return false;
}

}  // namespace vaultc::nftables
