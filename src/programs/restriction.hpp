#pragma once

// A restriction sees through every spelling: its options count in any order, cluster or alias,
// and its operands as a subsequence, while subcommands keep their place.

#include <cstdint>
#include <string_view>

#include "policy/pattern.hpp"
#include "programs/reading.hpp"

namespace vaultc::programs {

using policy::Element;
using policy::Pattern;
using policy::Wildcard;

enum class Match : std::uint8_t {
  no,
  possible,  // for some value of a word that is not known
  certain,
};

// Compares the arguments only; the caller has compared the program. `~` means `home`.
Match match_reading(const Pattern& pattern, const Reading& reading, std::string_view home);

}  // namespace vaultc::programs
