#pragma once

#include <vector>

#include "ast/ast.hpp"
#include "parser/cursor.hpp"

namespace vaultc::parser {

// Of a `test`, `operation`, `primary`, `expression` or `targets`.
ast::Expression build_expression(Cursor rule);
// The same for the left of an assignment or a loop's variables.
ast::Expression build_target(Cursor rule);
// Of a name or a literal.
ast::Expression build_leaf(const Source& source, const lexer::Token& token);
// Takes the parameters that `cursor` stands at.
std::vector<ast::Parameter> build_parameters(Cursor& cursor);

ast::Operator operator_spelt(std::string_view spelling);

}  // namespace vaultc::parser
