#pragma once

// Gives every name its place before the code runs, so that running never looks a name up.
//
// A name that a function assigns anywhere is local throughout that function, so a function's
// bindings are gathered before its uses are resolved. Any other name is a global of the module.
// Statements arrive one at a time, so whether a global is ever defined is known only at the end.

#include <cstdint>
#include <vector>

#include "ast/ast.hpp"
#include "base/diagnostic.hpp"
#include "eval/module.hpp"

namespace vaultc::eval {

// Gives the number of local slots that the top-level statement needs for its comprehensions.
// With `faults`, a misplaced statement or a repeated argument is listed there, and not thrown.
std::uint32_t resolve(ast::Statement& statement, Module& module,
                      std::vector<Diagnostic>* faults = nullptr);

}  // namespace vaultc::eval
