#pragma once

// Hosts and paths that stand for all that a pattern covers.

#include <string>
#include <vector>

#include "access/hosts.hpp"
#include "access/path_pattern.hpp"
#include "compile/file_table.hpp"

namespace vaultc::lint {

// With the addresses just outside a block, if `and_neighbours`.
std::vector<std::string> sample_hosts(const access::HostPattern& pattern,
                                      bool and_neighbours = false);
std::string sample_path(const access::PathPattern& pattern);

// The table for a machine with no files, in which each `$NAME` is a folder of its own. The
// policy's own files, which differ between any two policies, are left out.
access::Files abstract_files(const policy::Policy& policy, const policy::Policy& base,
                             compile::Site site, const policy::Conditions& conditions);

}  // namespace vaultc::lint
