#include "editor/format/statement_printer.hpp"

#include "lexer/rough_lexer.hpp"

namespace vaultc::editor {

using grammar::Rule;
using lexer::Kind;
using parser::Cursor;

void StatementPrinter::print(Cursor statement) {
  if (statement.rule() == Rule::Statement) statement = statement.enter();
  statement.rule() == Rule::Line ? print_line(statement) : print_compound(statement);
}

// Blank lines are the author's, but that a `def`, a run of loads, and a statement with comments
// above it are always set apart.
void StatementPrinter::separate(std::uint32_t begin, Role role) {
  const bool has_comments = out_.comment_before(begin) != nullptr;
  if (previous_ == Role::definition || (!has_comments && role != previous_)) out_.blank_line();
  const std::uint32_t attached = out_.start_of_comments_above(begin);
  while (const Span* comment = out_.comment_before(begin)) {
    if (comment->begin == attached) out_.blank_line();
    out_.put_comment();
  }
  const bool joins_loads = role == Role::load && previous_ == Role::load && !has_comments;
  if (!joins_loads && out_.follows_blank_line(begin)) out_.blank_line();
  previous_ = role;
}

void StatementPrinter::print_line(Cursor parts) {
  while (parts.at_rule()) {
    out_.end_line();
    const Cursor simple = parts.enter();
    separate(simple.span().begin, simple.at(Kind::Load) ? Role::load : Role::other);
    expressions_.print(simple);
    parts.take(Kind::Semicolon);
  }
  out_.end_line_before(parts.next().begin);
}

void StatementPrinter::print_compound(Cursor parts) {
  const Role role = parts.rule() == Rule::Definition ? Role::definition : Role::other;
  separate(parts.span().begin, role);
  while (true) {
    expressions_.print_parts(parts);
    print_suite(parts.enter());
    if (parts.done()) break;
    const std::uint32_t branch = parts.next().begin;
    out_.break_before(branch);
    if (out_.follows_blank_line(branch)) out_.blank_line();
  }
  previous_ = role;
}

void StatementPrinter::print_suite(Cursor parts) {
  const bool is_block = parts.at(Kind::Newline);
  is_block ? out_.end_line_before(parts.take().begin) : out_.end_line();
  const Writer::Margin margin(out_, out_.margin() + indent_width);
  out_.begin_block();
  previous_ = Role::other;
  if (!is_block) return print(parts.enter());

  const std::string_view text = parts.source().text();
  const std::size_t indentation = lexer::indentation_width(text, parts.take().begin);
  while (parts.at_rule()) print(parts.enter());
  // The comments after a block are its own for as long as they are indented like it.
  while (const Span* comment = out_.comment_before(parts.next().begin)) {
    if (lexer::indentation_width(text, comment->begin) < indentation) break;
    out_.put_comment();
  }
}

void StatementPrinter::finish(std::uint32_t end) {
  if (previous_ == Role::definition && out_.comment_before(end) != nullptr) out_.blank_line();
  out_.break_before(end);
}

}  // namespace vaultc::editor
