#pragma once

// The hosts that a known network client is told to reach.

#include <optional>
#include <vector>

#include "access/hosts.hpp"
#include "programs/reading.hpp"

namespace vaultc::programs {

struct Remote {
  std::optional<access::Endpoint> endpoint;  // none if not known until run time, or not understood
  bool is_certain = true;                    // else its word may only be an unknown option's value
};

std::vector<Remote> remotes_of(const Reading& reading);

// With no scheme, it is taken for HTTP.
std::optional<access::Endpoint> endpoint_of_url(const Word& url);

}  // namespace vaultc::programs
