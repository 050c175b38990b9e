#include "editor/format/format.hpp"

#include "ast/shape.hpp"
#include "base/arena.hpp"
#include "editor/format/statement_printer.hpp"
#include "lint/lint.hpp"
#include "parser/full_parser.hpp"
#include "parser/recovery.hpp"

namespace vaultc::editor {
namespace {

bool reads_the_same(const Source& formatted, const std::string& shape,
                    const std::vector<Span>& comments) {
  try {
    parser::FullParser parser(formatted);
    std::string new_shape;
    new_shape.reserve(shape.size());
    while (parser.next()) ast::append_shape(new_shape, parser.statements());
    return new_shape == shape &&
           std::ranges::equal(comments, parser.comments(), {}, &Span::text, &Span::text);
  } catch (const Error&) {
    return false;
  }
}

std::string checked_text(const Source& source) {
  parser::FullParser parser(source);
  Writer writer(source, parser.comments());
  StatementPrinter printer(writer);
  std::string shape;
  while (parser.next()) {
    ast::append_shape(shape, parser.statements());
    printer.print(parser.tree());
  }
  printer.finish(static_cast<std::uint32_t>(source.text().size()));
  const Source formatted(source.name(), writer.finish());
  if (formatted.text() != source.text() && !reads_the_same(formatted, shape, parser.comments()))
    throw file_error(source.name(), ErrorCode::internal,
                     "formatting would change what this file says, so it is left alone");
  return formatted.text();
}

}  // namespace

Formatted format(const Source& source) {
  const ArenaScope arena;
  try {
    return {.text = checked_text(source)};
  } catch (const Error& error) {
    std::vector<Diagnostic> errors =
        parser::parse_with_recovery(source, [](const ast::Block&) {}).errors;
    if (errors.empty()) errors.push_back(error.diagnostic());
    for (Diagnostic& found : errors) found = lint::without_secrets(std::move(found));
    return {.errors = std::move(errors)};
  }
}

}  // namespace vaultc::editor
