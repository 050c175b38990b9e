#pragma once

// What a `when` grants, which decides whether a script that mixes it with other commands must ask.

#include <cstddef>
#include <cstdint>

#include "policy/policy.hpp"

namespace vaultc::judge {

enum class Grants : std::uint8_t {
  nothing,
  only_inside_scratch,  // without them, the commands still have a layer to write to
  more,
};

// In either version of an edited policy. `condition` is an index into its conditions.
Grants grants_when(const policy::Policy& policy, std::size_t condition);

}  // namespace vaultc::judge
