#pragma once

// The shapes of tokens and passwords. `lint` finds them in rules, and the log masks them.

#include <string>
#include <string_view>

namespace vaultc::lint {

inline constexpr std::string_view mask = "[hidden]";

bool looks_secret(std::string_view word);

// With `mask` in the place of each. It masks more than `looks_secret` finds, such as a secret that
// follows a quotation mark or an option.
std::string with_secrets_masked(std::string text);

}  // namespace vaultc::lint
