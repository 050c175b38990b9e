#pragma once

#include <string>

#include "ast/ast.hpp"

namespace vaultc::ast {

// Appends all of the statements but their places, so that equal bytes mean equal trees.
void append_shape(std::string& shape, const Block& block);

}  // namespace vaultc::ast
