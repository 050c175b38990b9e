#pragma once

// Prints all that is smaller than a line. No line is broken for its length: brackets open out, one
// item to a line, if the author broke a line directly inside them, and otherwise stay closed.

#include <cstdint>
#include <vector>

#include "editor/format/writer.hpp"
#include "parser/cursor.hpp"

namespace vaultc::editor {

class ExpressionPrinter {
 public:
  explicit ExpressionPrinter(Writer& writer) : out_(writer) {}

  // Any rule or token below `line`.
  void print(parser::Cursor part);
  // Takes the parts of a rule that are left, or those before its next `suite`.
  void print_parts(parser::Cursor& parts);

 private:
  enum class Brackets : std::uint8_t { list, call, parameters, tuple, grouping };

  // What stands between a pair of brackets.
  struct Enclosed {
    Span opener;
    std::vector<parser::Cursor> items;
    Span closer;
  };

  void print_token(const lexer::Token& token, const Span& span);
  void print_separator(parser::Cursor& parts);
  void print_assigned(parser::Cursor& parts, std::uint32_t target_end, std::size_t column);
  void print_operation(parser::Cursor parts);
  void print_primary(parser::Cursor parts);
  void print_subscript(parser::Cursor parts);
  void print_group(parser::Cursor parts);
  void print_brackets(parser::Cursor& parts, Brackets kind);
  void print_items(const Enclosed& enclosed, Brackets kind);
  void print_comprehension(const Enclosed& enclosed);
  bool is_opened_out(const Enclosed& enclosed, Brackets kind) const;
  void open_out(const Span& opener);
  void break_line(std::uint32_t before);

  Writer& out_;
  int depth_ = 0;  // of brackets
};

}  // namespace vaultc::editor
