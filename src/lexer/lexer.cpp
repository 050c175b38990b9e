#include "lexer/lexer.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::lexer {
namespace {

struct Spelling {
  std::string_view text;
  Kind kind;
};

constexpr Spelling keywords[] = {
    {"and", Kind::And},       {"break", Kind::Break}, {"continue", Kind::Continue},
    {"def", Kind::Def},       {"elif", Kind::Elif},   {"else", Kind::Else},
    {"for", Kind::For},       {"if", Kind::If},       {"in", Kind::In},
    {"lambda", Kind::Lambda}, {"load", Kind::Load},   {"not", Kind::Not},
    {"or", Kind::Or},         {"pass", Kind::Pass},   {"return", Kind::Return}};

constexpr std::string_view reserved_words[] = {
    "as",     "async", "await",    "class", "del", "except", "finally", "from", "global",
    "import", "is",    "nonlocal", "raise", "try", "while",  "with",    "yield"};

// Longer spellings come before those that they start with.
constexpr Spelling operators[] = {
    {"==", Kind::EqualEqual}, {"=", Kind::Equal},       {":", Kind::Colon},
    {"...", Kind::Ellipsis},  {".", Kind::Dot},         {"**", Kind::StarStar},
    {"->", Kind::Arrow},      {"//", Kind::SlashSlash}, {"<<", Kind::ShiftLeft},
    {">>", Kind::ShiftRight}, {"<=", Kind::LessEqual},  {">=", Kind::GreaterEqual},
    {"!=", Kind::NotEqual},   {"+", Kind::Plus},        {"-", Kind::Minus},
    {"*", Kind::Star},        {"/", Kind::Slash},       {"%", Kind::Percent},
    {"&", Kind::Ampersand},   {"|", Kind::Bar},         {"^", Kind::Caret},
    {"<", Kind::Less},        {">", Kind::Greater},     {"~", Kind::Tilde},
    {";", Kind::Semicolon}};

bool has_assigning_form(Kind kind) { return kind >= Kind::Plus && kind <= Kind::ShiftRight; }

Kind closer_of(Kind opener) {
  return opener == Kind::LeftParen     ? Kind::RightParen
         : opener == Kind::LeftBracket ? Kind::RightBracket
         : opener == Kind::LeftBrace   ? Kind::RightBrace
                                       : Kind::FieldEnd;
}

std::string instead_of(std::string_view word) {
  if (word == "while") return "loop with `for` over a list or a range";
  if (word == "import" || word == "from") return "use load(\"file.star\", \"name\")";
  return word == "is" ? "compare with `==`" : "";
}

}  // namespace

Lexer::Lexer(const Span& range)
    : source_(range.source),
      text_(std::string_view(range.source->text()).substr(0, range.end)),
      at_(range.begin) {
  if (!source_->is_embedded()) check_encoding();
  if (looking_at(byte_order_mark)) at_ += byte_order_mark.size();
}

void Lexer::fail(std::uint32_t begin, std::uint32_t end, ErrorCode code, std::string message,
                 std::string fix) const {
  throw Error({source_, begin, end}, code, std::move(message), std::move(fix));
}

void Lexer::check_encoding() const {
  if (looking_at("\xFF\xFE") || looking_at("\xFE\xFF") || contains(text_.substr(0, 2), '\0')) {
    Error error({source_, 0, 0}, ErrorCode::encoding, "this file is saved as UTF-16",
                "save it as UTF-8");
    error.diagnostic().location.excerpt.clear();
    throw error;
  }
  const auto valid = static_cast<std::uint32_t>(utf8_prefix(text_));
  if (valid < text_.size())
    fail(valid, valid + 1, ErrorCode::encoding, "this is not UTF-8", "save the file as UTF-8");
}

Token Lexer::take(Kind kind, std::size_t size) {
  const std::uint32_t begin = at_;
  at_ += static_cast<std::uint32_t>(size);
  return {.kind = kind, .begin = begin, .end = at_};
}

Token Lexer::next() {
  if (!formats_.empty() && formats_.back().bracket_depth == brackets_.size()) return format_part();
  if (at_line_start_ && dedents_owed_ == 0 && skip_blank_lines_and_indent())
    return take(Kind::Indent, 0);
  if (dedents_owed_ > 0) {
    --dedents_owed_;
    return take(Kind::Dedent, 0);
  }
  skip_space();
  if (at_end() && !brackets_.empty()) {
    fail(brackets_.back().begin, brackets_.back().end, ErrorCode::syntax,
         "this bracket is never closed", "add the closing bracket");
  }
  if (at_end() && at_line_start_) return take(Kind::End, 0);
  const char c = peek();
  if (at_end() || c == '\n') {
    at_line_start_ = true;
    return take(Kind::Newline, at_end() ? 0 : 1);
  }
  if (c == '"' || c == '\'') return string(at_, "");
  if (is_digit(c) || (c == '.' && is_digit(peek(1)))) return number();
  return is_name_character(c) ? word() : punctuation();
}

// True if the line opens a block. One that closes blocks sets `dedents_owed_`.
bool Lexer::skip_blank_lines_and_indent() {
  std::size_t width = 0;
  while (true) {
    for (width = 0; peek() == ' ' || peek() == '\t'; ++at_)
      width = peek() == '\t' ? width / 8 * 8 + 8 : width + 1;
    skip_space();
    if (peek() != '\n') break;
    ++at_;
  }
  if (at_end()) width = 0;
  at_line_start_ = at_end();
  if (width > indents_.back()) {
    if (indents_.size() > nesting_limit)
      fail(at_, at_, ErrorCode::limit, format_text("blocks nest more than {} deep", nesting_limit));
    indents_.push_back(width);
    return true;
  }
  for (; width < indents_.back(); ++dedents_owed_) indents_.pop_back();
  if (width != indents_.back())
    fail(at_, at_, ErrorCode::indentation, "this line's indentation matches no enclosing block",
         "indent with spaces only, equally within a block");
  return false;
}

void Lexer::skip_space() {
  while (true) {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f' || (c == '\r' && peek(1) == '\n') ||
        (c == '\n' && !brackets_.empty())) {
      ++at_;
    } else if (c == '#') {
      // A lone carriage return ends the comment, and is refused: it could hide a rule from review.
      const std::string_view line = text_.substr(at_, text_.find('\n', at_) - at_);
      at_ += static_cast<std::uint32_t>(std::min(line.find('\r'), line.size()));
    } else if (c == '\\' && (looking_at("\\\n") || looking_at("\\\r\n"))) {
      at_ += peek(1) == '\n' ? 2 : 3;
    } else {
      return;
    }
  }
}

Token Lexer::word() {
  const std::uint32_t begin = at_;
  at_ = static_cast<std::uint32_t>(std::find_if_not(text_.begin() + at_, text_.end(),
                                                    [](char c) { return is_name_character(c); }) -
                                   text_.begin());
  const std::string_view text = text_.substr(begin, at_ - begin);
  if ((peek() == '"' || peek() == '\'') && is_listed("r b f rb br fr rf", text))
    return string(begin, text);
  constexpr std::size_t longest_keyword = 8;
  if (text.size() > longest_keyword) return {.kind = Kind::Name, .begin = begin, .end = at_};
  for (const Spelling& keyword : keywords) {
    if (keyword.text[0] == text[0] && keyword.text == text)
      return {.kind = keyword.kind, .begin = begin, .end = at_};
  }
  if (contains(reserved_words, text))
    fail(begin, at_, ErrorCode::reserved_word, format_text("`{}` is not part of Starlark", text),
         instead_of(text));
  return {.kind = Kind::Name, .begin = begin, .end = at_};
}

Token Lexer::number() {
  Token token{.kind = Kind::Integer, .begin = at_};
  const auto skip_digits = [&] {
    while (is_digit(peek())) ++at_;
  };
  if (peek() == '0' && contains(std::string_view("xXoObB"), peek(1))) {
    for (at_ += 2; is_digit(peek()) || contains(std::string_view("abcdefABCDEF"), peek());) ++at_;
  } else {
    skip_digits();
    if (peek() == '.') {
      token.kind = Kind::Float;
      ++at_;
      skip_digits();
    }
    const std::uint32_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && is_digit(peek(1 + sign))) {
      token.kind = Kind::Float;
      at_ += 1 + sign;
      skip_digits();
    }
  }
  token.end = at_;
  return token;
}

void Lexer::skip_string_character(const Quoted& string) {
  if (at_end() || (peek() == '\n' && string.quote.size() == 1)) {
    const bool escaped_quote = has_text(text_.substr(string.begin, at_ - string.begin),
                                        std::string("\\") + string.quote[0]);
    fail(string.begin, at_, ErrorCode::unclosed_string, "this string is never closed",
         escaped_quote
             ? "a backslash hides the quote after it; write a Windows path with `/` or `\\\\`"
             : "add the closing quote");
  }
  at_ += peek() != '\\' || at_ + 1 == text_.size() ? 1 : looking_at("\\\r\n") ? 3 : 2;
}

Token Lexer::string(std::uint32_t begin, std::string_view prefix) {
  const char mark = peek();
  const Quoted string{.quote = text_.substr(at_, peek(1) == mark && peek(2) == mark ? 3 : 1),
                      .raw = contains(prefix, 'r'),
                      .begin = begin,
                      .bracket_depth = brackets_.size()};
  at_ += string.quote.size();
  if (contains(prefix, 'f')) {
    formats_.push_back(string);
    return {.kind = Kind::FormatStart, .begin = begin, .end = at_};
  }
  while (true) {
    const auto is_special = [mark](char c) { return c == mark || c == '\\' || c == '\n'; };
    at_ = static_cast<std::uint32_t>(std::find_if(text_.begin() + at_, text_.end(), is_special) -
                                     text_.begin());
    if (looking_at(string.quote)) break;
    skip_string_character(string);
  }
  at_ += string.quote.size();
  return {contains(prefix, 'b') ? Kind::Bytes : Kind::String, string.raw, begin, at_};
}

Token Lexer::format_part() {
  const Quoted string = formats_.back();
  if (looking_at(string.quote)) {
    formats_.pop_back();
    return take(Kind::FormatEnd, string.quote.size());
  }
  if (looking_at("{{") || looking_at("}}")) {
    ++at_;
    return take(Kind::FormatText, 1);
  }
  if (peek() == '{') return bracket(Kind::FieldStart);
  if (peek() == '}')
    fail(at_, at_ + 1, ErrorCode::syntax, "this `}` closes no field",
         "write `}}` for a literal brace");
  const std::uint32_t begin = at_;
  while (peek() != '{' && peek() != '}' && !looking_at(string.quote)) {
    if (looking_at("\\{") || looking_at("\\}")) {
      ++at_;
    } else {
      skip_string_character(string);
    }
  }
  return {Kind::FormatText, string.raw, begin, at_};
}

Token Lexer::bracket(Kind kind) {
  const Token token = take(kind, 1);
  if (kind == Kind::LeftParen || kind == Kind::LeftBracket || kind == Kind::LeftBrace ||
      kind == Kind::FieldStart) {
    if (brackets_.size() == nesting_limit)
      fail(token.begin, token.end, ErrorCode::limit,
           format_text("brackets nest more than {} deep", nesting_limit));
    brackets_.push_back(token);
    return token;
  }
  if (brackets_.empty())
    fail(token.begin, token.end, ErrorCode::syntax, "this closes no bracket", "remove it");
  if (closer_of(brackets_.back().kind) != kind) {
    fail(token.begin, token.end, ErrorCode::syntax,
         format_text("this does not close the `{}` on line {}", text_[brackets_.back().begin],
                     source_->line_number(brackets_.back().begin)),
         "add the missing closing bracket");
  }
  brackets_.pop_back();
  return token;
}

Token Lexer::punctuation() {
  const bool in_field = !brackets_.empty() && brackets_.back().kind == Kind::FieldStart;
  switch (peek()) {
    case ',': return take(Kind::Comma, 1);
    case '(': return bracket(Kind::LeftParen);
    case ')': return bracket(Kind::RightParen);
    case '[': return bracket(Kind::LeftBracket);
    case ']': return bracket(Kind::RightBracket);
    case '{': return bracket(Kind::LeftBrace);
    case '}': return bracket(in_field ? Kind::FieldEnd : Kind::RightBrace);
    default: break;
  }
  if (in_field && (looking_at("!r") || looking_at("!s"))) return take(Kind::Conversion, 2);
  for (const Spelling& spelling : operators) {
    if (spelling.text[0] != peek() || !looking_at(spelling.text)) continue;
    const bool assigns = has_assigning_form(spelling.kind) && peek(spelling.text.size()) == '=';
    return take(assigns ? Kind::OperatorEqual : spelling.kind,
                spelling.text.size() + (assigns ? 1 : 0));
  }
  refuse_character();
}

void Lexer::refuse_character() const {
  const Character found = first_character(text_.substr(at_));
  const auto end = static_cast<std::uint32_t>(at_ + found.size);
  if (found.code >= U'\u2018' && found.code <= U'\u201F')
    fail(at_, end, ErrorCode::curly_quote, "this is a curly quote",
         "use a straight quote: \" or '");
  if (found.code == U'\u00A0')
    fail(at_, end, ErrorCode::bad_character, "this is a no-break space", "use an ordinary space");
  if (found.code == '\r')
    fail(at_, end, ErrorCode::bad_character, "a line ends with a lone carriage return",
         "save the file with LF or CRLF line endings");
  fail(at_, end, ErrorCode::bad_character,
       format_text("`{}` cannot stand outside a string", text_.substr(at_, found.size)));
}

}  // namespace vaultc::lexer
