#pragma once

// The hosts that a known network client is told to reach.

#include <optional>
#include <vector>

#include "access/hosts.hpp"
#include "programs/reading.hpp"

namespace vaultc::programs {

// An empty one is not known until run time, or is not understood.
std::vector<std::optional<access::Endpoint>> remotes_of(const Reading& reading);

// With no scheme, it is taken for HTTP.
std::optional<access::Endpoint> endpoint_of_url(const Word& url);

}  // namespace vaultc::programs
