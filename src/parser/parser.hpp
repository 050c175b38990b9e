#pragma once

#include <memory>

#include "ast/ast.hpp"
#include "parser/parse_tree.hpp"

namespace vaultc::parser {

// Gives one top-level statement at a time, so that a file of any length needs little memory.
class Parser {
 public:
  explicit Parser(const Span& range);
  explicit Parser(const Source& source);
  ~Parser();

  // Several where `;` joins them; none at the end. Throws a located Error for bad syntax.
  ast::Block next();

  // Every rule and token of the statement that `next` last gave.
  const ParseTree& tree() const;
  // Where the first token after that statement begins.
  std::uint32_t position() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::parser
