#pragma once

// How request rules relate to each other. Where globs leave doubt, each answer is the one that
// claims less.

#include "policy/policy.hpp"

namespace vaultc::lint {

// Some hosts and ports of `site`, with those at its edges.
std::vector<access::Endpoint> sample_endpoints(const access::HostAndPorts& site);
// Some paths that it matches.
std::vector<std::string> sample_paths(const access::RequestPattern& pattern);

bool surely_includes(const access::HostAndPorts& outer, const access::HostAndPorts& inner);
// Whether `outer` matches every request that `inner` does, `when` and decisions aside.
bool surely_includes(const policy::RequestRule& outer, const policy::RequestRule& inner);
bool may_meet(const access::RequestPattern& first, const access::RequestPattern& second);

}  // namespace vaultc::lint
