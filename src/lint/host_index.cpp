#include "lint/host_index.hpp"

#include <climits>

#include "base/text.hpp"

namespace vaultc::lint {
namespace {

using access::HostPattern;
using policy::HostRule;

constexpr std::uint16_t many_ports = 0;

// None if there is a range among them.
std::vector<std::uint16_t> single_ports(const access::Ports& ports) {
  std::vector<std::uint16_t> singles;
  for (const access::PortRange range : ports.ranges) {
    if (range.first != range.last) return {};
    singles.push_back(range.first);
  }
  return singles;
}

// The address's first `prefix` bits.
std::string block_key(const access::Address& address, unsigned prefix) {
  std::string key = "/" + std::to_string(prefix) + "/";
  for (unsigned bit = 0; bit < prefix; bit += CHAR_BIT) {
    const unsigned unused = CHAR_BIT - std::min<unsigned>(CHAR_BIT, prefix - bit);
    key += static_cast<char>(address.bytes[bit / CHAR_BIT] >> unused);
  }
  return key;
}

}  // namespace

HostIndex::HostIndex(const std::vector<HostRule>& rules) {
  for (const HostRule& rule : rules) {
    if (rule.host.kind == HostPattern::Kind::block) block_prefixes_.insert(rule.host.block.prefix);
    std::vector<std::uint16_t> ports = single_ports(rule.ports);
    if (ports.empty()) ports = {many_ports};
    for (const std::uint16_t port : ports)
      rules_[{key_of(rule.host), rule.when, port}].push_back(&rule);
  }
}

std::string HostIndex::key_of(const HostPattern& pattern) {
  if (pattern.kind != HostPattern::Kind::block) return pattern.text();
  return block_key(pattern.block.first, pattern.block.prefix);
}

std::vector<std::string> HostIndex::keys_around(const HostPattern& pattern) const {
  std::vector<std::string> keys = {"*"};
  if (pattern.kind == HostPattern::Kind::any) return keys;
  if (pattern.kind == HostPattern::Kind::block) {
    const access::Address destination = pattern.block.first.destination();
    for (const unsigned prefix : block_prefixes_) {
      if (prefix > pattern.block.prefix) break;
      keys.push_back(block_key(pattern.block.first, prefix));
      if (destination != pattern.block.first) keys.push_back(block_key(destination, prefix));
    }
    if (destination.is_loopback()) keys.emplace_back("localhost");
    return keys;
  }
  keys.push_back(pattern.text());
  for (std::size_t dot = 0; (dot = pattern.name.find('.', dot)) != std::string::npos; ++dot)
    keys.push_back("*" + pattern.name.substr(dot));
  return keys;
}

std::vector<const HostRule*> HostIndex::around(const HostPattern& pattern,
                                               const access::Ports& ports,
                                               policy::When when) const {
  std::vector<const HostRule*> found;
  const auto add_between = [&](const std::string& key, std::uint16_t first, std::uint16_t last) {
    const auto end = rules_.upper_bound({key, when, last});
    for (auto at = rules_.lower_bound({key, when, first}); at != end; ++at)
      found.insert(found.end(), at->second.begin(), at->second.end());
  };
  for (const std::string& key : keys_around(pattern)) {
    add_between(key, many_ports, ports.is_any() ? UINT16_MAX : many_ports);
    for (const access::PortRange range : ports.ranges) add_between(key, range.first, range.last);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool may_meet_by_resolving(const HostPattern& a, const HostPattern& b) {
  return (a.kind == HostPattern::Kind::block) != (b.kind == HostPattern::Kind::block);
}

HostPattern pattern_of_host(const std::string& host) {
  if (const std::optional<access::Address> address = access::Address::parse(host))
    return {.kind = HostPattern::Kind::block, .block = {.first = *address}};
  return {.kind = HostPattern::Kind::name, .name = host};
}

}  // namespace vaultc::lint
