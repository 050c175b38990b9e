#pragma once

#include "policy/program.hpp"

namespace vaultc::load {

// The embedded program data.
policy::Programs& programs();

// Every name that it has an entry for.
std::vector<std::string_view> program_names();

}  // namespace vaultc::load
