// What follows `$` or a backquote. Most values are not known until run time, so an expansion is
// read for what it may do: run commands, set a variable, evaluate one as arithmetic, or split into
// words.

#include <utility>

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace vaultc::shell {
namespace {

bool is_special_parameter(char c) {
  return is_digit(c) || contains(std::string_view("@*#?-$!"), c);
}

void add_home(Pieces& out, std::string_view home, bool quoted) {
  if (quoted || home.find_first_of(" \t\n*?[") == std::string_view::npos)
    return add_text(out, Piece::Kind::quoted, home);
  out.push_back({Piece::Kind::split});
}

}  // namespace

// After a `$`.
void Parser::dollar(Node& node, Pieces& out, bool quoted) {
  const Nested nested(*this);
  const Piece unknown{quoted ? Piece::Kind::unknown : Piece::Kind::split};
  if (take("[")) throw Refusal{"uses `$[`, which shells read in different ways"};
  if (take("((")) {
    arithmetic(node, "))");
    out.push_back({Piece::Kind::unknown});
  } else if (take("(")) {
    substitution(node);
    out.push_back(unknown);
  } else if (take("{")) {
    parameter(node, out, quoted);
  } else if (!quoted && take("'")) {
    dollar_quoted(out);
  } else if (!quoted && take("\"")) {
    double_quoted(node, out, '"');
    if (setting_.dialect == Dialect::posix) out.push_back(unknown);
  } else if (is_special_parameter(peek())) {
    const char sign = text_[at_++];
    const bool is_number = contains(std::string_view("#?$"), sign);
    out.push_back({sign == '@' ? Piece::Kind::split : unknown.kind, "",
                   is_number ? std::string(1, sign) : ""});
  } else if (const std::string name = take_name(); !name.empty()) {
    name == "HOME" ? add_home(out, setting_.home, quoted) : out.push_back({unknown.kind, "", name});
  } else {
    if (!quoted && contains(std::string_view("=~^+"), peek())) refuse_next();  // zsh's flags
    add_text(out, Piece::Kind::quoted, "$");
  }
}

// After `${`.
void Parser::parameter(Node& node, Pieces& out, bool quoted) {
  const std::size_t start = at_ - 2;
  if (take("HOME}")) return add_home(out, setting_.home, quoted);
  const bool is_indirect = !looking_at("!}") && take("!");
  const bool is_length = !looking_at("#}") && take("#");
  std::string name = take_name();
  if (name.empty() && !is_special_parameter(peek())) refuse_next();
  if (name.empty()) {
    do {
      name += text_[at_++];
    } while (is_digit(name[0]) && is_digit(peek()));
  }
  const bool is_whole_array = take("[@]") || take("[*]");
  if (!is_whole_array && take("[")) arithmetic(node, "]");
  if ((is_indirect && !is_whole_array) || looking_at("@P"))
    doubt(start, "evaluates a variable's value");

  if (looking_at(":=") || looking_at("="))
    add_command(node).command = {.text = since(start),
                                 .assignments = {{name, Word::unknown(Word::Kind::one)}}};
  if (take(":") && !contains(std::string_view("-=+?"), peek())) {
    arithmetic(node, "}");
  } else if (contains(std::string_view("-=+?#%/^,@}"), peek())) {
    parameter_word(node, quoted);
  } else {
    refuse_next();
  }
  const bool is_plain = is_identifier(name) && since(start).size() == name.size() + 3;
  out.push_back({quoted && !contains(since(start), '@') ? Piece::Kind::unknown : Piece::Kind::split,
                 "",
                 is_length  ? "#"
                 : is_plain ? name
                            : ""});
}

void Parser::parameter_word(Node& node, bool quoted) {
  Pieces ignored;
  while (!take("}")) {
    if (peek() == '\0') throw Refusal{"lacks `}`"};
    if (!quoted && (take("<(") || take(">("))) {
      substitution(node);
      continue;
    }
    const char c = text_[at_++];
    if (c == '\\' && at_ < text_.size()) ++at_;
    if (c == '$') dollar(node, ignored, quoted);
    if (c == '`') backquoted(node, quoted);
    if (c == '"') double_quoted(node, ignored, '"');
    if (c != '\'') continue;
    // Within double quotes, whether `'` quotes depends on the shell and on the operator.
    const std::size_t end = text_.find_first_of(quoted ? "'\"$`}\\" : "'", at_);
    if (end == std::string_view::npos || text_[end] != '\'') refuse_next();
    at_ = end + 1;
  }
}

// After `$(`, `<(` or `>(`.
void Parser::substitution(Node& node) {
  std::vector<HereDocument> outer = std::exchange(here_documents_, {});
  ++open_substitutions_;
  list(add(node, Node::Kind::subshell));
  --open_substitutions_;
  expect(")");
  if (!here_documents_.empty()) throw Refusal{"has a here-document whose end is unclear"};
  here_documents_ = std::move(outer);
}

void Parser::backquoted(Node& node, bool quoted) {
  const Nested nested(*this);
  std::string& inner = setting_.script.texts_.emplace_back();
  for (; peek() != '`'; ++at_) {
    if (at_ + 1 >= text_.size()) throw Refusal{"has a backquote that is never closed"};
    const char next = text_[at_ + 1];
    if (text_[at_] == '\\' && next == '"' && !quoted)
      doubt(at_, "has `\\\"` in backquotes, which shells read in different ways");
    if (text_[at_] == '\\' &&
        (next == '$' || next == '`' || next == '\\' || (quoted && next == '"')))
      ++at_;
    inner += text_[at_];
  }
  ++at_;
  Parser(setting_, inner, depth_).parse_or_doubt(add(node, Node::Kind::subshell));
}

// `((` may also open two subshells. It is arithmetic if it ends in `))` and no two words adjoin.
bool Parser::at_arithmetic() const {
  constexpr std::size_t length_limit = 1000;
  if (!text_.substr(at_).starts_with("((")) return false;
  const std::string_view rest = text_.substr(at_ + 2, length_limit);
  int depth = 0;
  char previous = '(';
  for (std::size_t at = 0; at < rest.size(); ++at) {
    const char c = rest[at];
    if (c == ')' && depth == 0) return rest.substr(at).starts_with("))");
    const bool starts_word = is_name_character(c) && at > 0 && rest[at - 1] == ' ';
    if (depth == 0 && starts_word && is_name_character(previous)) return false;
    depth += int{c == '('} - int{c == ')'};
    if (c != ' ') previous = c;
  }
  return true;
}

void Parser::arithmetic(Node& node, std::string_view end) {
  const std::size_t start = at_;
  Pieces ignored;
  for (int depth = 0; depth > 0 || !looking_at(end);) {
    const char c = peek();
    if (c == '\0' || c == '\'' || c == '\\' || depth < 0) refuse_next();
    ++at_;
    depth += int{c == '(' || c == '['} - int{c == ')' || c == ']'};
    if (c == '$') dollar(node, ignored, true);
    if (c == '`') backquoted(node, true);
    if (c == '"') double_quoted(node, ignored, '"');
  }
  note_evaluated(since(start));
  take(end);
}

// Bash evaluates a value such as `a[$(command)]` by running the command.
void Parser::note_evaluated(std::string_view written) {
  const std::string text =
      replace_all(replace_all(replace_all(written, "\\\n", ""), "$((", "(("), "${#", "0");
  const bool has_positional =
      std::ranges::adjacent_find(text, [](char a, char b) {
        return (a == '$' || a == '{') && (is_digit(b) || b == '@' || b == '*');
      }) != text.end();
  if (has_positional || has_text(text, "$(") || text.find_first_of("`'\\") != std::string::npos) {
    setting_.script.doubts_.push_back(
        {written, "evaluates text that is not known as arithmetic, which can run commands"});
  }
  for (auto at = text.begin();
       (at = std::find_if(at, text.end(), is_name_character)) != text.end();) {
    const auto name_start = std::exchange(at, std::find_if_not(at, text.end(), is_name_character));
    if (!is_digit(*name_start)) setting_.script.evaluated_.emplace_back(name_start, at);
  }
}

}  // namespace vaultc::shell
