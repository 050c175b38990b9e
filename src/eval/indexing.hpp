#pragma once

#include <optional>

#include "eval/value.hpp"

namespace vaultc::eval {

// Nothing for a value that has no length.
std::optional<std::int64_t> length_of(const Value& value);

Value get_item(const Value& container, const Value& key);
void set_item(const Value& container, const Value& key, Value item);
// Each bound may be unset or None.
Value get_slice(const Value& sequence, const Value& start, const Value& stop, const Value& step);

// `index`, counted from the end if it is negative. Throws if it is out of range.
std::size_t item_index(const Value& index, std::size_t length);
// The same for an optional bound, which is clamped instead.
std::size_t bound_index(const Value& bound, std::size_t length, std::size_t otherwise);

}  // namespace vaultc::eval
