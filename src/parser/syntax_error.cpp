#include "parser/syntax_error.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::parser {
namespace {

using lexer::Kind;

bool starts_value(Kind kind) {
  return (kind >= Kind::Name && kind <= Kind::FormatStart) || kind == Kind::LeftBrace;
}

bool ends_value(Kind kind) {
  return (kind >= Kind::Name && kind <= Kind::Bytes) || kind == Kind::FormatEnd ||
         kind == Kind::RightParen || kind == Kind::RightBracket || kind == Kind::RightBrace;
}

std::string_view description_of(Kind expected) {
  switch (expected) {
    case Kind::Newline: return "the end of the line";
    case Kind::Indent: return "an indented block";
    case Kind::Name: return "a name";
    case Kind::String: return "a string";
    case Kind::Colon: return "`:`";
    case Kind::In: return "`in`";
    case Kind::Else: return "`else`";
    case Kind::Equal: return "`=`";
    case Kind::LeftParen: return "`(`";
    case Kind::RightParen: return "`,` or `)`";
    case Kind::RightBracket: return "`,` or `]`";
    case Kind::RightBrace: return "`,` or `}`";
    case Kind::FieldEnd: return "`}`";
    default: return "a value";
  }
}

}  // namespace

Error syntax_error(const Source& source, const Impasse& impasse) {
  const Kind found = impasse.found.kind;
  const Span span{&source, impasse.found.begin, impasse.found.end};
  const bool in_list = description_of(impasse.expected).starts_with("`,`") ||
                       (impasse.expected == Kind::End && ends_value(impasse.previous.kind));
  if (found == Kind::Indent)
    return {span, ErrorCode::indentation, "this line is indented, but no block starts here",
            "remove the indentation"};
  if (in_list && starts_value(found)) {
    return {{&source, impasse.previous.begin, impasse.previous.end},
            ErrorCode::missing_comma,
            "a comma is missing after this",
            "add `,`, or close the bracket"};
  }
  std::string fix;
  if (found == Kind::StarStar) fix = "Starlark has no power operator";
  if (impasse.expected == Kind::FieldEnd && found == Kind::Colon)
    fix = "f-strings take no format specification";
  if (impasse.expected == Kind::Colon && found == Kind::Equal) fix = "compare with `==`";
  const std::string seen = found == Kind::Newline || found == Kind::End || found == Kind::Dedent
                               ? "the end of the line"
                               : "`" + shorten(span.text(), 30) + "`";
  return {span, ErrorCode::syntax,
          format_text("expected {}, found {}", description_of(impasse.expected), seen), fix};
}

}  // namespace vaultc::parser
