#pragma once

// Some programs read or write according to their arguments, in ways that no pattern can list: a
// script for `sed`, a second operand for `xxd`, a name without `--list` for `git branch`. A pattern
// that ends in `--only-reading` leaves that question to vaultc. No program has such an option, so
// a tool that matches word for word allows nothing by it.

#include <string_view>

#include "policy/pattern.hpp"
#include "programs/reading.hpp"

namespace vaultc::programs {

inline constexpr std::string_view only_reading_mark = "--only-reading";

bool is_only_reading_mark(const policy::Element& element);

// True only where it is certain that the command writes no file and runs no other program.
bool is_only_reading(Words words, const Reading& reading);

}  // namespace vaultc::programs
