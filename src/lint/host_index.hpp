#pragma once

// Finds the host rules that may cover a host or a pattern, without looking at the others.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "policy/policy.hpp"

namespace vaultc::lint {

class HostIndex {
 public:
  explicit HostIndex(const std::vector<policy::HostRule>& rules);

  // The key of this pattern, and the keys of the rules that may cover it.
  static std::string key_of(const access::HostPattern& pattern);
  std::vector<std::string> keys_around(const access::HostPattern& pattern) const;

  // The rules with exactly this `when` that may cover `pattern` on one of `ports`, in order.
  std::vector<const policy::HostRule*> around(const access::HostPattern& pattern,
                                              const access::Ports& ports, policy::When when) const;
  // The same for every port.
  std::vector<const policy::HostRule*> around(const access::HostPattern& pattern,
                                              policy::When when) const {
    return around(pattern, {}, when);
  }

 private:
  // A key, a `when`, and a port, which is 0 for a rule that has a range of them.
  using Place = std::tuple<std::string, policy::When, std::uint16_t>;

  std::map<Place, std::vector<const policy::HostRule*>> rules_;
  std::set<unsigned> block_prefixes_;
};

// Whether one is on addresses and the other on names, so that they meet when a name resolves.
bool may_meet_by_resolving(const access::HostPattern& a, const access::HostPattern& b);

// The pattern that matches this normal host alone.
access::HostPattern pattern_of_host(const std::string& host);

}  // namespace vaultc::lint
