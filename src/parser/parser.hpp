#pragma once

#include <memory>

#include "ast/ast.hpp"

namespace vaultc::parser {

// Gives one top-level statement at a time, so that a file of any length needs little memory.
class Parser {
 public:
  explicit Parser(const Span& range);
  explicit Parser(const Source& source);
  ~Parser();

  // Several where `;` joins them; none at the end. Throws a located Error for bad syntax.
  ast::Block next();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::parser
