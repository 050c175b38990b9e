#pragma once

#include "eval/value.hpp"

namespace vaultc::eval {

bool equal(const Value& a, const Value& b);
// Below, at or above zero. Throws for values that have no order.
int compare(const Value& a, const Value& b);
// Throws for a value that can change.
std::size_t hash_of(const Value& value);

}  // namespace vaultc::eval
