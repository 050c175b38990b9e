#pragma once

// Which function of `@std` lets which command write which cache, as the library itself says.

#include <string>
#include <string_view>
#include <vector>

namespace vaultc::engine {

struct CacheGrant {
  std::string_view module;  // and its one function
  std::string programs;     // names with spaces between
  std::string verbs;        // likewise; none for all
  std::string folder;       // from the home folder
};

// The modules are evaluated at the first call.
const std::vector<CacheGrant>& cache_grants();

}  // namespace vaultc::engine
