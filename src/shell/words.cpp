#include "base/text.hpp"
#include "shell/parser.hpp"

namespace vaultc::shell {

std::vector<Word> Parser::words(Node& node) {
  const Pieces read = pieces(node);
  std::vector<Word> expanded = expand_braces(read);
  if (setting_.dialect == Dialect::bash) return expanded;
  // dash expands no braces, while Bash does even when it is named sh.
  const bool had_braces = expanded.size() != 1 || expanded[0].text != assemble(read, true).text;
  return had_braces ? std::vector{Word::unknown(Word::Kind::any)} : expanded;
}

Word Parser::one_word(Node& node) { return assemble(pieces(node), false); }

Pieces Parser::pieces(Node& node) {
  if (!at_word()) refuse_next();
  Pieces out;
  if (peek() == '~') tilde(out);
  if (peek() == '=' && at_ + 1 < text_.size() && is_letter(text_[at_ + 1])) {  // zsh's `=program`
    ++at_;
    out.push_back({Piece::Kind::unknown});
  }
  while (at_word()) {
    const char c = text_[at_++];
    if (c == '\'') {
      const std::size_t end = text_.find('\'', at_);
      if (end == std::string_view::npos) throw Refusal{"has a quote that is never closed"};
      add_text(out, Piece::Kind::quoted, text_.substr(at_, end - at_));
      at_ = end + 1;
    } else if (c == '"') {
      double_quoted(node, out, '"');
    } else if (c == '\\' && at_ < text_.size()) {
      add_text(out, Piece::Kind::quoted, text_.substr(at_++, 1));
    } else if (c == '$') {
      dollar(node, out, false);
    } else if (c == '`') {
      backquoted(node, false);
      out.push_back({Piece::Kind::split});
    } else if (c == '<' || c == '>') {
      take("(");
      substitution(node);
      out.push_back({Piece::Kind::quoted, "/dev/fd/"});
      out.push_back({Piece::Kind::unknown});
    } else {
      add_text(out, Piece::Kind::plain, {&c, 1});
    }
  }
  return out;
}

void Parser::tilde(Pieces& out) {
  const std::size_t start = at_++;
  while (is_name_character(peek()) || peek() == '+' || peek() == '-' || peek() == '.') ++at_;
  if (peek() != '/' && !is_metacharacter(peek())) {
    at_ = start;
  } else if (at_ == start + 1) {
    add_text(out, Piece::Kind::quoted, setting_.home);
  } else {
    out.push_back({Piece::Kind::unknown});
  }
}

// With no `end`, this reads the body of a here-document.
void Parser::double_quoted(Node& node, Pieces& out, char end) {
  const Nested nested(*this);
  add_text(out, Piece::Kind::quoted, "");
  while (peek() != end) {
    if (at_ == text_.size()) throw Refusal{"has a quote that is never closed"};
    const char c = text_[at_++];
    const char next = at_ < text_.size() ? text_[at_] : 'x';
    if (c == '\\' && (next == '$' || next == '`' || next == '\\' || next == end)) {
      add_text(out, Piece::Kind::quoted, text_.substr(at_++, 1));
    } else if (c == '$') {
      dollar(node, out, true);
    } else if (c == '`') {
      backquoted(node, end == '"');
      out.push_back({Piece::Kind::unknown});
    } else {
      add_text(out, Piece::Kind::quoted, {&c, 1});
    }
  }
  if (end != '\0') ++at_;
}

// Bash's `$'...'`, after its opening quote.
void Parser::dollar_quoted(Pieces& out) {
  const std::size_t end = text_.find('\'', at_);
  if (end == std::string_view::npos) throw Refusal{"has a quote that is never closed"};
  std::string_view rest = text_.substr(at_, end - at_);
  at_ = end + 1;
  std::string value;
  bool is_certain = setting_.dialect == Dialect::bash;
  for (std::size_t at = 0; (at = rest.find('\\')) != std::string_view::npos;) {
    value += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    if (rest.empty())
      throw Refusal{"has `\\'` inside `$'...'`, which shells read in different ways"};
    if (const std::size_t index = std::string_view("abeEfnrtv\\\"?").find(rest[0]);
        index != std::string_view::npos) {
      value += "\a\b\x1b\x1b\f\n\r\t\v\\\"?"[index];
      rest.remove_prefix(1);
      continue;
    }
    const bool is_octal = is_digit(rest[0]);
    const std::string_view digits = is_octal ? rest.substr(0, 3)
                                             : rest.substr(1, rest[0] == 'x'   ? 2
                                                              : rest[0] == 'u' ? 4
                                                              : rest[0] == 'U' ? 8
                                                                               : 0);
    std::uint32_t code = 0;
    const char* after =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, is_octal ? 8 : 16).ptr;
    is_certain = is_certain && code > 0 && code < 0x80;
    value += static_cast<char>(code);
    rest = {after, rest.data() + rest.size()};
  }
  if (is_certain) {
    add_text(out, Piece::Kind::quoted, value.append(rest));
  } else {
    out.push_back({Piece::Kind::unknown});
  }
}

}  // namespace vaultc::shell
