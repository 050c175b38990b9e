#pragma once

#include "ast/ast.hpp"
#include "eval/value.hpp"

namespace vaultc::eval {

Value apply_unary(ast::Operator op, const Value& operand);
// Not for `and` and `or`, which need not evaluate their right side.
Value apply_binary(ast::Operator op, const Value& a, const Value& b);
// `a OP= b`, which changes a list, dict or set in place.
Value apply_update(ast::Operator op, const Value& a, const Value& b);

}  // namespace vaultc::eval
