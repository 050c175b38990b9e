#pragma once

#include <memory>

#include "access/hosts.hpp"

namespace vaultc::testing {

struct HostRule {
  std::string host;
  access::Decision decision = access::Decision::allow;
  std::uint16_t port = 0;  // 0 for every port
  std::string unless;
  access::Standing standing = access::Standing::trusted;
};

// Each rule is at the line of "p.star" that is its place in the list.
inline access::Hosts hosts_of(const std::vector<HostRule>& rules,
                              access::Decision otherwise = access::Decision::forbidden) {
  access::Hosts hosts{.fallback = access::Fallback::of(otherwise)};
  for (const HostRule& rule : rules) {
    const access::RuleInfo info{.file = "p.star",
                                .line = static_cast<std::uint32_t>(hosts.entries.size() + 1),
                                .decision = rule.decision};
    access::HostEntry entry{.host = access::HostPattern::parse(rule.host).value(),
                            .decision = rule.decision,
                            .standing = rule.standing,
                            .rule = std::make_shared<access::RuleInfo>(info)};
    if (rule.port != 0) entry.ports.ranges = {{.first = rule.port, .last = rule.port}};
    if (!rule.unless.empty()) entry.unless = {access::HostPattern::parse(rule.unless).value()};
    hosts.entries.push_back(std::move(entry));
  }
  return hosts;
}

}  // namespace vaultc::testing
