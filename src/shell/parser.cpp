#include "shell/parser.hpp"

#include "base/text.hpp"

namespace vaultc::shell {

Parser::Nested::Nested(Parser& parser) : depth(parser.depth_) {
  if (depth >= nesting_limit) throw Refusal{"nests too deeply"};
  ++depth;
}

void Parser::parse_or_doubt(Node& into) {
  try {
    list(into);
    if (at_ < text_.size()) refuse_next();
  } catch (const Refusal& refusal) {
    setting_.script.doubts_.push_back({text_, refusal.reason});
  }
}

Node& Parser::add(Node& parent, Node::Kind kind) {
  Node& node = setting_.script.nodes_.emplace_back();
  node.kind = kind;
  parent.children.push_back(&node);
  return node;
}

Node& Parser::add_command(Node& parent) {
  Node& node = add(parent, Node::Kind::command);
  node.command.text = text_.substr(at_);
  ++setting_.script.command_count_;
  return node;
}

// A backslash before a line break vanishes, even inside a keyword or an operator.
char Parser::peek() {
  while (at_ + 1 < text_.size() && text_[at_] == '\\' && text_[at_ + 1] == '\n') at_ += 2;
  return at_ < text_.size() ? text_[at_] : '\0';
}

bool Parser::take(std::string_view token) {
  if (peek() != token[0]) return false;
  const std::size_t start = at_;
  for (const char c : token) {
    if (peek() != c) {
      at_ = start;
      return false;
    }
    ++at_;
  }
  return true;
}

bool Parser::looking_at(std::string_view token) {
  const std::size_t start = at_;
  const bool found = take(token);
  at_ = start;
  return found;
}

bool Parser::take_keyword(std::string_view keyword) {
  const std::size_t start = at_;
  if (take(keyword) && is_metacharacter(peek())) return true;
  at_ = start;
  return false;
}

bool Parser::at_keyword(std::string_view keyword) {
  const std::size_t start = at_;
  const bool found = take_keyword(keyword);
  at_ = start;
  return found;
}

void Parser::expect(std::string_view token) {
  if (!(is_metacharacter(token[0]) ? take(token) : take_keyword(token)))
    throw Refusal{"lacks `" + std::string(token) + "`"};
}

void Parser::skip_blanks() {
  while (peek() == ' ' || peek() == '\t') ++at_;
  if (peek() == '#') at_ = std::min(text_.find('\n', at_), text_.size());
}

void Parser::skip_lines() {
  for (skip_blanks(); take("\n"); skip_blanks()) read_here_documents();
}

bool Parser::at_word() { return !is_metacharacter(peek()) || looking_at("<(") || looking_at(">("); }

std::string Parser::take_name() {
  std::string name;
  if (is_digit(peek())) return name;
  while (is_name_character(peek())) name += text_[at_++];
  return name;
}

std::string_view Parser::since(std::size_t start) const { return text_.substr(start, at_ - start); }

void Parser::doubt(std::size_t start, std::string reason) {
  setting_.script.doubts_.push_back({since(start), std::move(reason)});
}

void Parser::require_bash(std::string_view construct) const {
  if (setting_.dialect != Dialect::bash)
    throw Refusal{"uses `" + std::string(construct) +
                  "`, which shells named sh read in different ways"};
}

void Parser::refuse_next() {
  if (peek() == '\0') throw Refusal{"ends too early"};
  throw Refusal{"cannot be parsed at `" + shorten(text_.substr(at_), 20) + "`"};
}

}  // namespace vaultc::shell
