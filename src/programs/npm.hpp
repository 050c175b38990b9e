#pragma once

// When npm does the same with or without the user's `.npmrc`.

#include <optional>
#include <string>
#include <string_view>

#include "programs/invocation.hpp"

namespace vaultc::programs {

// Whether these settings change only what is printed, and what `npm init` fills in.
bool is_cosmetic_npmrc(std::string_view text);

// The `tsc` of `npx tsc`, which npx fetches only if no `node_modules/.bin` has it. Nothing for
// another program, or where an option or a version may make npx fetch all the same.
std::optional<std::string> tool_run_by_npx(const Invocation& invocation);

}  // namespace vaultc::programs
