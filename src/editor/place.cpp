#include "editor/place.hpp"

#include <utility>

#include "base/text.hpp"
#include "parser/rough_statement.hpp"

namespace vaultc::editor {
namespace {

using Rough = lexer::RoughToken::Kind;

std::optional<parser::RoughStatement> last_statement(std::string_view text) {
  std::optional<parser::RoughStatement> last = parser::rough_statement(text, 0);
  while (last && last->next < text.size()) last = parser::rough_statement(text, last->next);
  return last;
}

bool ends_in_comment(std::string_view text, std::uint32_t from) {
  lexer::RoughLexer comments(text, from);
  while (const std::optional<lexer::RoughToken> comment = comments.next()) {
    if (comment->end == text.size()) return true;
  }
  return false;
}

bool opens_call(const std::vector<lexer::RoughToken>& tokens, std::size_t opener) {
  if (opener == 0 || tokens[opener].text != "(") return false;
  const lexer::RoughToken& before = tokens[opener - 1];
  return before.kind == Rough::closer ||
         (before.kind == Rough::word &&
          !is_listed("and or not in if elif else for return", before.text));
}

CallSite call_at(const std::vector<lexer::RoughToken>& tokens, std::size_t opener) {
  CallSite call;
  const bool is_function = opener < 2 || !is_listed(". def", tokens[opener - 2].text);
  if (is_function && tokens[opener - 1].kind == Rough::word)
    call.function = tokens[opener - 1].text;
  if (opener + 1 < tokens.size() && tokens[opener + 1].is_string())
    call.first_string = tokens[opener + 1].content();
  std::size_t start = opener + 1;
  int depth = 0;
  for (std::size_t at = start; at < tokens.size(); ++at) {
    depth += tokens[at].kind == Rough::opener ? 1 : tokens[at].kind == Rough::closer ? -1 : 0;
    if (depth > 0) continue;
    if (tokens[at].text == "=" && at == start + 1) call.keyword = tokens[start].text;
    if (tokens[at].text != ",") continue;
    if (!call.keyword.empty()) call.keywords.push_back(std::exchange(call.keyword, {}));
    ++call.position;
    start = at + 1;
  }
  call.is_argument_empty = start == tokens.size();
  return call;
}

}  // namespace

Place place_at(std::string_view text, std::uint32_t offset) {
  text = text.substr(0, offset);
  Place place{.word_begin = offset};
  std::optional<parser::RoughStatement> statement = last_statement(text);
  if (ends_in_comment(text, statement ? statement->end() : 0))
    place.medium = Place::Medium::comment;
  if (!statement) return place;

  std::vector<lexer::RoughToken>& tokens = statement->tokens;
  const lexer::RoughToken last = tokens.back();
  if (last.end == offset && (last.kind == Rough::word || last.kind == Rough::open_string)) {
    if (last.is_string()) place.medium = Place::Medium::string;
    place.word_begin -= (last.is_string() ? last.content() : last.text).size();
    tokens.pop_back();
  }
  place.follows_dot = !tokens.empty() && tokens.back().text == ".";
  for (const std::size_t opener : statement->open_brackets(tokens.size())) {
    if (opens_call(tokens, opener)) place.call = call_at(tokens, opener);
  }
  return place;
}

}  // namespace vaultc::editor
