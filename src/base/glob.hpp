#pragma once

#include <string>
#include <string_view>

namespace vaultc {

// Whether `text` holds `*`, `?` or `[`.
bool has_wildcard(std::string_view text);

// Matches the whole of `text`. `*` is any characters (`/` and a leading dot too), `?` is one,
// `[a-z]` and `[!a-z]` are classes, and a backslash makes the next character literal.
bool glob_matches(std::string_view glob, std::string_view text);

// A glob that matches `text` alone.
std::string glob_escape(std::string_view text);

// Text that the glob most likely matches.
std::string glob_sample(std::string_view glob);

// The same glob as an unanchored POSIX extended expression for one path component.
std::string component_regex(std::string_view glob);
std::string regex_escape(std::string_view text);

}  // namespace vaultc
