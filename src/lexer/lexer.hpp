#pragma once

// Text to tokens, on demand. A generated lexer would double the cost of loading a policy.

#include <cstdint>
#include <string>
#include <vector>

#include "base/error_codes.hpp"
#include "base/source.hpp"
#include "grammar/symbols.hpp"

namespace vaultc::lexer {

using Kind = grammar::Token;

// How deep brackets, and apart from them blocks, may nest.
inline constexpr std::size_t nesting_limit = 200;

struct Token {
  Kind kind = Kind::End;
  bool raw = false;  // a string whose backslashes are not escapes
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

class Lexer {
 public:
  // `range` starts at the beginning of a line.
  explicit Lexer(const Span& range);

  // Throws a located Error for text that is no token.
  Token next();

 private:
  struct Quoted {
    std::string_view quote;
    bool raw = false;
    std::uint32_t begin = 0;
    std::size_t bracket_depth = 0;  // outside its fields
  };

  void check_encoding() const;
  bool skip_blank_lines_and_indent();
  void skip_space();
  Token word();
  Token number();
  Token string(std::uint32_t begin, std::string_view prefix);
  Token format_part();
  void skip_string_character(const Quoted& string);
  Token punctuation();
  Token bracket(Kind kind);
  [[noreturn]] void refuse_character() const;
  [[noreturn]] void fail(std::uint32_t begin, std::uint32_t end, ErrorCode code,
                         std::string message, std::string fix = {}) const;

  char peek(std::uint32_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool at_end() const { return at_ >= text_.size(); }
  bool looking_at(std::string_view expected) const {
    return text_.substr(at_).starts_with(expected);
  }
  Token take(Kind kind, std::size_t size);

  const Source* source_;
  std::string_view text_;
  std::uint32_t at_;
  bool at_line_start_ = true;
  std::size_t dedents_owed_ = 0;
  std::vector<std::size_t> indents_ = {0};
  std::vector<Token> brackets_;
  std::vector<Quoted> formats_;  // the f-strings being read
};

}  // namespace vaultc::lexer
