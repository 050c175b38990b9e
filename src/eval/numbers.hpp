#pragma once

// Integers of any size, and floats. An integer that fits in 64 bits is always held inline.

#include <string>
#include <string_view>

#include "ast/ast.hpp"
#include "eval/value.hpp"

namespace vaultc::eval {

// Unset if the operator does not apply to these numbers.
Value arithmetic(ast::Operator op, const Value& a, const Value& b);
// Exact. As the specification says, NaN equals itself and is above every other number.
int compare_numbers(const Value& a, const Value& b);
// The same for equal numbers, of whichever kind.
std::uint64_t hash_number(const Value& number);

double to_float(const Value& number);
Value truncate(double number);

// As `int(text, base)` reads it; base 0 is as in source code. Throws for anything else.
Value parse_integer(std::string_view text, int base);
double parse_float(std::string_view text);
std::string integer_text(const Value& integer, int base = 10);
std::string float_text(double number);

}  // namespace vaultc::eval
