#include "lexer/strings.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc::lexer {
namespace {

Span between_quotes(const Source& source, const Token& token) {
  Span body{&source, token.begin, token.end};
  if (token.kind == Kind::FormatText) return body;
  while (is_letter(body.text()[0])) ++body.begin;
  const std::string_view text = body.text();
  const std::uint32_t quote = text.size() >= 6 && text[1] == text[0] ? 3 : 1;
  return {&source, body.begin + quote, body.end - quote};
}

// Appends the value of the escape that `escape` starts with, and gives its length.
std::size_t append_escape(std::string& value, const Span& escape, bool is_bytes) {
  const std::string_view text = escape.text();
  constexpr std::string_view letters = "abfnrtv\\'\"";
  if (text[1] == '\n' || text.starts_with("\\\r\n")) return text[1] == '\n' ? 2 : 3;
  if (const std::size_t index = letters.find(text[1]); index != std::string_view::npos) {
    value += "\a\b\f\n\r\t\v\\'\""[index];
    return 2;
  }
  const bool octal = text[1] >= '0' && text[1] <= '7';
  if (!octal && text[1] != 'x' && text[1] != 'u' && text[1] != 'U') {
    value += '\\';
    return 1;
  }
  const std::size_t length =
      octal ? std::min({text.find_first_not_of("01234567", 1), text.size(), std::size_t{4}})
      : text[1] == 'x' ? 4
      : text[1] == 'u' ? 6
                       : 10;
  const std::size_t start = octal ? 1 : 2;
  const auto code = parse_number<std::uint32_t>(text.substr(start, length - start), octal ? 8 : 16);
  const bool is_byte = is_bytes && length <= 4;
  if (!code || text.size() < length || *code > (is_byte ? 0xFFU : 0x10FFFFU) ||
      (*code >= 0xD800 && *code <= 0xDFFF)) {
    throw Error({escape.source, escape.begin, escape.begin + 2}, ErrorCode::bad_escape,
                "this backslash starts no valid escape",
                "in a Windows path, write `/` or `\\\\`, or use a raw string: r\"C:\\Users\"");
  }
  if (is_byte) {
    value += static_cast<char>(*code);
  } else {
    append_character(value, *code);
  }
  return length;
}

}  // namespace

std::string string_value(const Source& source, const Token& token) {
  const Span body = between_quotes(source, token);
  const std::string_view text = body.text();
  if (std::ranges::none_of(text, [](char c) { return c == '\\' || c == '\r'; }))
    return std::string(text);
  const char quote = source.text()[body.end];
  std::string value;
  for (std::uint32_t at = 0; at < text.size();) {
    if (text[at] == '\r') {
      ++at;
    } else if (text[at] != '\\' || at + 1 == text.size()) {
      value += text[at++];
    } else if (!token.raw) {
      at += append_escape(value, {&source, body.begin + at, body.end}, token.kind == Kind::Bytes);
    } else {  // As in Codex, a raw string drops the backslash before its own quote.
      if (text[at + 1] != quote) value += '\\';
      if (text[at + 1] != '\r') value += text[at + 1];
      at += 2;
    }
  }
  return value;
}

}  // namespace vaultc::lexer
