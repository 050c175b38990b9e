#pragma once

// What each kind of finding means, for tools that show a rule apart from its results.

#include <string_view>

#include "base/error_codes.hpp"

namespace vaultc::lint {

struct Description {
  ErrorCode code = ErrorCode::internal;
  std::string_view summary;
  std::string_view detail;
  std::string_view help;
};

// Any code that is not a lint's is why a file does not load.
Description description_of(ErrorCode code);

}  // namespace vaultc::lint
