#pragma once

// Type annotations, from Codex's dialect. They are ordinary values, checked as the code runs.

#include <string>
#include <string_view>

#include "eval/call.hpp"

namespace vaultc::eval {

// `list[str]` and `str | None`. Unset where the operands are not types.
Value parameterised_type(const Value& base, const Value& parameters);
Value union_type(const Value& a, const Value& b);

std::string annotation_text(const Value& annotation);
// Throws unless `value`, which `what` names, is of the type.
void check_annotation(const Value& annotation, const Value& value, std::string_view what);
// `locals` starts with the function's parameters.
void check_parameters(const Closure& function, std::span<const Value> locals);

}  // namespace vaultc::eval
