#pragma once

#include <utility>

#include "base/diagnostic.hpp"
#include "parser/parse_tree.hpp"

namespace vaultc::parser {

// Reads the parts of one grammar rule from left to right.
class Cursor {
 public:
  Cursor(const Source& source, const ParseTree& tree, std::uint32_t rule)
      : source_(&source), tree_(&tree), rule_(rule), at_(rule + 1) {}

  grammar::Rule rule() const { return (*tree_)[rule_].rule; }
  Span span() const { return span_of((*tree_)[rule_].token); }
  Span span_of(const lexer::Token& token) const { return {source_, token.begin, token.end}; }
  const Source& source() const { return *source_; }

  bool done() const { return at_ == (*tree_)[rule_].next; }
  bool at_rule() const { return !done() && next().kind == lexer::Kind::End; }
  bool at(grammar::Rule rule) const { return at_rule() && (*tree_)[at_].rule == rule; }
  bool at(lexer::Kind kind) const { return !done() && next().kind == kind; }
  const lexer::Token& next() const { return (*tree_)[at_].token; }

  const lexer::Token& take() { return (*tree_)[advance()].token; }
  bool take(lexer::Kind kind) {
    const bool found = at(kind);
    if (found) advance();
    return found;
  }
  Cursor enter() { return {*source_, *tree_, advance()}; }
  Cursor rewound() const { return {*source_, *tree_, rule_}; }

  // The rule's token, if it has just one.
  const lexer::Token* only_token() const {
    const lexer::Token& last = (*tree_)[(*tree_)[rule_].next - 1].token;
    return last.begin == (*tree_)[rule_].token.begin ? &last : nullptr;
  }

  std::size_t count_rules() const {
    std::size_t count = 0;
    for (Cursor rest = *this; !rest.done(); rest.advance()) count += rest.at_rule() ? 1 : 0;
    return count;
  }

  // Calls `item` for each of a list of rules with commas between. True if the last has one too.
  template <typename Visit>
  bool each_item(const Visit& item) {
    bool comma = false;
    while (at_rule()) {
      item(enter());
      comma = take(lexer::Kind::Comma);
      if (!comma) break;
    }
    if (at(lexer::Kind::Comma))
      throw Error(span_of(next()), ErrorCode::syntax, "nothing stands before this comma",
                  "remove it");
    return comma;
  }

 private:
  std::uint32_t advance() { return std::exchange(at_, (*tree_)[at_].next); }

  const Source* source_;
  const ParseTree* tree_;
  std::uint32_t rule_;
  std::uint32_t at_;
};

}  // namespace vaultc::parser
