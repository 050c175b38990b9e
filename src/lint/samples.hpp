#pragma once

// Hosts and paths that stand for all that a pattern covers.

#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "access/path_pattern.hpp"

namespace vaultc::lint {

// With the addresses just outside a block, if `and_neighbours`.
std::vector<std::string> sample_hosts(const access::HostPattern& pattern,
                                      bool and_neighbours = false);
std::string sample_path(const access::PathPattern& pattern);

}  // namespace vaultc::lint
