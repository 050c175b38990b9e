#include "lexer/rough_lexer.hpp"

#include <utility>

#include "base/text.hpp"

namespace vaultc::lexer {
namespace {

std::string_view opening_quote(std::string_view string) {
  const bool is_triple = string.starts_with(R"(""")") || string.starts_with("'''");
  return string.substr(0, is_triple ? 3 : 1);
}

// Of the f-string's field that `text` starts with, which may hold quotes and line breaks. One that
// does not close soon is taken to be half typed, and to be only its brace.
std::size_t field_size(std::string_view text) {
  constexpr std::size_t longest_field = 500;
  if (text.starts_with("{{")) return 2;
  int depth = 0;
  for (std::size_t at = 0; at < std::min(text.size(), longest_field); ++at) {
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return 1;
}

}  // namespace

std::string_view RoughToken::content() const {
  const std::size_t quote = opening_quote(text).size();
  return text.substr(quote, text.size() - quote - (kind == Kind::string ? quote : 0));
}

RoughLexer::RoughLexer(std::string_view text, std::uint32_t from)
    : text_(text), at_(std::max(from, line_begin(text, 0))) {}

std::optional<RoughToken> RoughLexer::next() {
  for (; at_ < text_.size(); ++at_) {
    const std::string_view rest = text_.substr(at_);
    if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
      at_ += rest.find('\n');
    } else if (rest[0] == '\n') {
      at_line_start_ = true;
    } else if (!contains(std::string_view(" \t\f\r"), rest[0])) {
      const std::size_t begin = at_;
      const RoughToken::Kind kind = skip_token();
      return RoughToken{.kind = kind,
                        .starts_line = std::exchange(at_line_start_, false),
                        .begin = static_cast<std::uint32_t>(begin),
                        .end = static_cast<std::uint32_t>(at_),
                        .text = text_.substr(begin, at_ - begin)};
    }
  }
  return std::nullopt;
}

RoughToken::Kind RoughLexer::skip_token() {
  using Rough = RoughToken::Kind;
  const char c = text_[at_];
  if (c == '"' || c == '\'') return skip_string();
  if (c == '#') {
    at_ = std::min(text_.find('\n', at_), text_.size());
    return Rough::comment;
  }
  if (is_name_character(c)) {
    while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
    return Rough::word;
  }
  const bool compares = contains(std::string_view("=!<>"), c) && text_.substr(at_ + 1, 1) == "=";
  at_ += compares ? 2 : first_character(text_.substr(at_)).size;
  if (contains(std::string_view("([{"), c)) return Rough::opener;
  return contains(std::string_view(")]}"), c) ? Rough::closer : Rough::sign;
}

RoughToken::Kind RoughLexer::skip_string() {
  const std::string_view quote = opening_quote(text_.substr(at_));
  const std::string_view before = text_.substr(0, at_);
  const bool has_fields = before.ends_with('f') || before.ends_with("fr");
  for (at_ += quote.size(); at_ < text_.size();) {
    const std::string_view rest = text_.substr(at_);
    if (rest.starts_with(quote)) {
      at_ += quote.size();
      return RoughToken::Kind::string;
    }
    if (rest[0] == '\n' && quote.size() == 1) break;
    if (rest[0] == '\\') {
      at_ += rest.starts_with("\\\r\n") ? 3 : std::min<std::size_t>(rest.size(), 2);
    } else {
      at_ += has_fields && rest[0] == '{' ? field_size(rest) : 1;
    }
  }
  return RoughToken::Kind::open_string;
}

std::uint32_t line_begin(std::string_view text, std::uint32_t offset) {
  const std::size_t line_break = text.substr(0, offset).rfind('\n');
  if (line_break != std::string_view::npos) return static_cast<std::uint32_t>(line_break + 1);
  return text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string_view indentation_at(std::string_view text, std::uint32_t offset) {
  const std::string_view rest = text.substr(line_begin(text, offset));
  return rest.substr(0, rest.find_first_not_of(" \t"));
}

std::size_t indentation_width(std::string_view text, std::uint32_t offset) {
  constexpr std::size_t tab_width = 8;
  std::size_t width = 0;
  for (const char c : indentation_at(text, offset))
    width += c == '\t' ? tab_width - width % tab_width : 1;
  return width;
}

}  // namespace vaultc::lexer
