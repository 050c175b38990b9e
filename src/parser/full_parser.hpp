#pragma once

// The whole of a file's syntax, for tools: every rule and token of the grammar, and every comment.
//
// The lexer skips comments, and loading a policy is the faster for it. Nothing is lost by that:
// what lies between two tokens is white space and comments, so they are read from the gaps.

#include <vector>

#include "parser/cursor.hpp"
#include "parser/parser.hpp"

namespace vaultc::parser {

class FullParser {
 public:
  explicit FullParser(const Source& source);

  // Moves to the next top-level statement; false at the end. Throws as Parser does.
  bool next();

  Cursor tree() const { return {source_, parser_.tree(), 0}; }
  const ast::Block& statements() const { return statements_; }
  // From the start of the file to the statement after this one, without their final white space.
  const std::vector<Span>& comments() const { return comments_; }

 private:
  void read_gap(std::uint32_t end);

  const Source& source_;
  Parser parser_;
  ast::Block statements_;
  std::vector<Span> comments_;
  std::uint32_t read_ = 0;
};

}  // namespace vaultc::parser
