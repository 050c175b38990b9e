#pragma once

#include "access/limits.hpp"
#include "load/argument.hpp"

namespace vaultc::load {

// The arguments of `limits`. Throws a located Error for nonsense, or if none is given.
access::Amounts amounts_in(const Argument& memory, const Argument& processes,
                           const Argument& seconds);

}  // namespace vaultc::load
