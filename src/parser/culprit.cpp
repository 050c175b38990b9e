#include "parser/culprit.hpp"

#include <algorithm>

namespace vaultc::parser {

bool Culprit::lacks_block(std::uint32_t error) const {
  if (!before || before->tokens.back().text != ":") return false;
  return !statement ||
         (error <= statement->begin() && statement->indentation <= before->indentation);
}

const lexer::RoughToken* open_string_in(const RoughStatement& statement) {
  const auto found = std::ranges::find(statement.tokens, lexer::RoughToken::Kind::open_string,
                                       &lexer::RoughToken::kind);
  return found == statement.tokens.end() ? nullptr : &*found;
}

bool is_closed(const RoughStatement& statement) {
  return statement.is_balanced && open_string_in(statement) == nullptr;
}

Culprit find_culprit(std::string_view text, std::uint32_t from, std::uint32_t error) {
  Culprit found{.statement = rough_statement(text, from)};
  while (found.statement && is_closed(*found.statement) && found.statement->next <= error) {
    std::optional<RoughStatement> next = rough_statement(text, found.statement->next);
    const bool is_header = found.statement->tokens.back().text == ":";
    if (!next && !is_header) break;
    found.before = std::exchange(found.statement, std::move(next));
  }
  return found;
}

bool is_comma_likely(const RoughStatement& statement, std::size_t opener, std::size_t index) {
  const std::vector<lexer::RoughToken>& tokens = statement.tokens;
  const bool follows_lone_name = tokens[index - 1].kind == lexer::RoughToken::Kind::word &&
                                 (index - 1 == opener + 1 || tokens[index - 2].text == ",");
  return tokens[index].begin > tokens[index - 1].end && is_closed(statement) &&
         !(follows_lone_name && tokens[opener].text == "(");
}

std::optional<std::uint32_t> end_of_stray_items(std::string_view text, const Culprit& culprit) {
  const std::size_t outer = culprit.before ? culprit.before->indentation : 0;
  for (std::optional<RoughStatement> next = culprit.statement; next;
       next = rough_statement(text, next->next)) {
    if (next->tokens[0].kind == lexer::RoughToken::Kind::closer) return next->end();
    if (next->indentation <= outer) break;
    if (!next->is_balanced && next->open_brackets(next->tokens.size()).empty()) return next->end();
  }
  return std::nullopt;
}

std::pair<std::size_t, std::size_t> item_around(const RoughStatement& statement, std::size_t opener,
                                                std::size_t index) {
  using Rough = lexer::RoughToken::Kind;
  std::size_t from = opener + 1;
  std::optional<std::size_t> to;
  bool has_other_commas = false;
  std::size_t at = from;
  for (int depth = 0; depth > 0 || statement.tokens[at].kind != Rough::closer; ++at) {
    const lexer::RoughToken& token = statement.tokens[at];
    depth += token.kind == Rough::opener ? 1 : token.kind == Rough::closer ? -1 : 0;
    if (depth > 0) continue;
    has_other_commas |= token.text == "for" || token.text == "lambda";
    if (token.text == "," && at < index) from = at + 1;
    if (token.text == "," && at >= index && !to) to = at + 1;
  }
  return has_other_commas ? std::pair(opener + 1, at) : std::pair(from, to.value_or(at));
}

}  // namespace vaultc::parser
