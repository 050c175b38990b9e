#pragma once

// Prints statements and blocks, with the comments and blank lines between them.

#include <cstdint>

#include "editor/format/expression_printer.hpp"

namespace vaultc::editor {

class StatementPrinter {
 public:
  explicit StatementPrinter(Writer& writer) : out_(writer), expressions_(writer) {}

  // A `statement` or a `line`.
  void print(parser::Cursor statement);
  // Places the comments that end the file.
  void finish(std::uint32_t end);

 private:
  enum class Role : std::uint8_t { load, definition, other };

  void separate(std::uint32_t begin, Role role);
  void print_line(parser::Cursor parts);
  void print_compound(parser::Cursor parts);
  void print_suite(parser::Cursor parts);

  Writer& out_;
  ExpressionPrinter expressions_;
  Role previous_ = Role::other;  // in the same block
};

}  // namespace vaultc::editor
