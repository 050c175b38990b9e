#pragma once

// Plain filters, such as `tail` and `grep`, and the builtins like them. They start no program, make
// no connection and print no variable, and they open only the files that their words name.

#include <optional>
#include <vector>

#include "programs/invocation.hpp"

namespace vaultc::programs {

// The words that may name a file which it opens; nothing if it is not a plain filter.
std::optional<std::vector<Word>> files_of_plain_filter(const Invocation& invocation);

}  // namespace vaultc::programs
