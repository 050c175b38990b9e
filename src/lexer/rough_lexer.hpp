#pragma once

// Tokens of text that may be half typed. It never fails, and knows just enough to tell code from
// strings and comments, and to count brackets. No decision about a policy rests on it.

#include <cstdint>
#include <optional>
#include <string_view>

namespace vaultc::lexer {

struct RoughToken {
  enum class Kind : std::uint8_t { word, string, open_string, comment, opener, closer, sign };

  Kind kind = Kind::sign;
  bool starts_line = false;  // and no backslash continues the line before
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string_view text;

  bool is_string() const { return kind == Kind::string || kind == Kind::open_string; }
  // Of a string: what stands between its quotes, with its escapes as written.
  std::string_view content() const;
};

class RoughLexer {
 public:
  // `from` is where a line or a token begins.
  RoughLexer(std::string_view text, std::uint32_t from);

  std::optional<RoughToken> next();

 private:
  RoughToken::Kind skip_token();
  RoughToken::Kind skip_string();

  std::string_view text_;
  std::size_t at_;
  bool at_line_start_ = true;
};

// Where the line that holds `offset` begins, after any byte-order mark.
std::uint32_t line_begin(std::string_view text, std::uint32_t offset);
// The spaces and tabs that start that line, and the columns that they fill.
std::string_view indentation_at(std::string_view text, std::uint32_t offset);
std::size_t indentation_width(std::string_view text, std::uint32_t offset);

}  // namespace vaultc::lexer
