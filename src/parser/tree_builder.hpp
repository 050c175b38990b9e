#pragma once

#include "ast/ast.hpp"
#include "parser/parse_tree.hpp"

namespace vaultc::parser {

// The syntax tree of one `statement`. Throws for what the grammar lets through but Starlark bans.
ast::Block build_statements(const Source& source, const ParseTree& tree);

}  // namespace vaultc::parser
