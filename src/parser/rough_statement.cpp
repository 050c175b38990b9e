#include "parser/rough_statement.hpp"

#include "base/text.hpp"

namespace vaultc::parser {
namespace {

using lexer::RoughToken;
using Rough = RoughToken::Kind;

bool pairs_with(const RoughToken& opener, const RoughToken& closer) {
  return std::string_view("([{").find(opener.text) == std::string_view(")]}").find(closer.text);
}

bool is_operand_word(const RoughToken& token) {
  return token.kind == Rough::word && !is_listed("and or not in if else for lambda", token.text);
}

class StatementReader {
 public:
  StatementReader(std::string_view text, std::uint32_t from) : text_(text), lexer_(text, from) {}

  std::optional<RoughStatement> read() {
    if (!has(0)) return std::nullopt;
    indentation_ = lexer::indentation_width(text_, tokens_[0].begin);
    const std::optional<std::size_t> balanced = count_by_brackets();
    const std::size_t count = balanced ? *balanced : count_by_indentation();
    const auto next = static_cast<std::uint32_t>(has(count) ? tokens_[count].begin : text_.size());
    tokens_.resize(count);
    return RoughStatement{.tokens = std::move(tokens_),
                          .indentation = indentation_,
                          .is_balanced = balanced.has_value(),
                          .next = next};
  }

 private:
  bool has(std::size_t index) {
    while (tokens_.size() <= index) {
      const std::optional<RoughToken> token = lexer_.next();
      if (!token) return false;
      if (token->kind != Rough::comment) tokens_.push_back(*token);
    }
    return true;
  }

  bool is(std::size_t index, std::string_view text) {
    return has(index) && tokens_[index].text == text;
  }

  bool is_outdented(std::size_t index) const {
    const RoughToken& token = tokens_[index];
    return token.starts_line && token.kind != Rough::closer &&
           lexer::indentation_width(text_, token.begin) <= indentation_;
  }

  // Else a stray closing bracket far below could make one statement of all that lies between.
  bool surely_starts_statement(std::size_t index) {
    if (!is_outdented(index)) return false;
    if (is(index, "def") || is(index, "load")) return true;
    const bool follows_value =
        tokens_[index - 1].kind == Rough::closer || tokens_[index - 1].is_string();
    return follows_value && is_operand_word(tokens_[index]) && is(index + 1, "(");
  }

  std::optional<std::size_t> count_by_brackets() {
    std::vector<RoughToken> open;
    std::size_t index = 0;
    for (; has(index); ++index) {
      if (index > 0 && open.empty() && tokens_[index].starts_line) break;
      if (!open.empty() && surely_starts_statement(index)) return std::nullopt;
      if (tokens_[index].kind == Rough::opener) open.push_back(tokens_[index]);
      if (tokens_[index].kind != Rough::closer) continue;
      if (open.empty() || !pairs_with(open.back(), tokens_[index])) return std::nullopt;
      open.pop_back();
    }
    return open.empty() ? std::optional(index) : std::nullopt;
  }

  // Some people put a call's arguments on lines of their own, and do not indent them.
  bool goes_on_with_list(std::size_t index) {
    const bool is_due = is(index - 1, ",") || tokens_[index - 1].kind == Rough::opener ||
                        tokens_[index - 1].kind == Rough::open_string;
    return is_due && (tokens_[index].is_string() || is(index, "[") || is(index + 1, "="));
  }

  std::size_t count_by_indentation() {
    const bool is_header = is_listed("def if elif for", tokens_[0].text);
    bool is_opened_out = false;
    std::size_t index = 1;
    for (; has(index); ++index) {
      is_opened_out |= tokens_[index].starts_line && tokens_[index - 1].kind == Rough::opener;
      // The colon may be inside a string that was left open.
      if (is_header && tokens_[index].starts_line && trim(tokens_[index - 1].text).ends_with(':'))
        break;
      if (is_outdented(index) && !(is_opened_out && goes_on_with_list(index))) break;
    }
    return index;
  }

  std::string_view text_;
  lexer::RoughLexer lexer_;
  std::vector<RoughToken> tokens_;
  std::size_t indentation_ = 0;
};

}  // namespace

std::vector<std::size_t> RoughStatement::open_brackets(std::size_t index) const {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < index; ++at) {
    if (tokens[at].kind == Rough::opener) open.push_back(at);
    if (tokens[at].kind == Rough::closer && !open.empty()) open.pop_back();
  }
  return open;
}

std::optional<RoughStatement> rough_statement(std::string_view text, std::uint32_t from) {
  return StatementReader(text, from).read();
}

}  // namespace vaultc::parser
