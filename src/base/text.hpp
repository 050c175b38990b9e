#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc {

bool is_utf8(std::string_view text);
std::string ascii_lower(std::string_view text);
// Folds Unicode case and composition, so that equal results mean "the same to a reader".
std::string fold_case(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

// Safe to show on a terminal: control, direction and invalid characters become escapes.
std::string printable(std::string_view text);
// One POSIX shell word with exactly this value, quoted only if it must be.
std::string shell_quote(std::string_view word);
std::string shell_join(std::span<const std::string> words);
// A Starlark string literal with exactly this value, on one line and safe to show.
std::string starlark_quote(std::string_view text);

// "did you mean `NAME`?" for the nearest of `known`, or empty if none is near.
std::string suggest(std::string_view misspelt, std::span<const std::string_view> known);

}  // namespace vaultc
