#pragma once

// The generated parser's base class. Only this header and parser.cpp see the ANTLR runtime.

#include <memory>
#include <utility>

#include "grammar/antlr4-runtime.h"
#include "parser/parse_tree.hpp"
#include "parser/syntax_error.hpp"

namespace vaultc::parser {

// An LL(1) parser asks for nothing but the kind of the next token.
class Tokens final : public antlr4::TokenStream {
 public:
  explicit Tokens(const Span& range)
      : source_(*range.source), lexer_(range), current_(lexer_.next()) {}

  const Source& source() const { return source_; }

  const lexer::Token& current() const { return current_; }
  const lexer::Token& previous() const { return previous_; }

  void consume() override { previous_ = std::exchange(current_, lexer_.next()); }
  size_t LA(ssize_t) override {
    return current_.kind == lexer::Kind::End ? antlr4::Token::EOF
                                             : static_cast<size_t>(current_.kind);
  }
  antlr4::Token* LT(ssize_t) override { return &placeholder_; }

  antlr4::Token* get(size_t) const override { return nullptr; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }
  std::string getSourceName() const override { return {}; }
  ssize_t mark() override { return 0; }
  void release(ssize_t) override {}
  size_t index() override { return 0; }
  void seek(size_t) override {}
  size_t size() override { return 0; }

 private:
  const Source& source_;
  lexer::Lexer lexer_;
  lexer::Token previous_;
  lexer::Token current_;
  antlr4::CommonToken placeholder_{antlr4::Token::INVALID_TYPE};
};

// The first error ends the parse: a guess at what a policy meant could loosen it.
class NoRecovery final : public antlr4::ANTLRErrorStrategy {
 public:
  explicit NoRecovery(const Tokens& tokens) : tokens_(tokens) {}

  [[noreturn]] void fail(lexer::Kind expected = lexer::Kind::End) const {
    throw syntax_error(tokens_.source(), {tokens_.previous(), tokens_.current(), expected});
  }

  antlr4::Token* recoverInline(antlr4::Parser*) override { fail(); }
  void reportError(antlr4::Parser*, const antlr4::RecognitionException&) override { fail(); }
  void recover(antlr4::Parser*, std::exception_ptr) override { fail(); }
  void reset(antlr4::Parser*) override {}
  void sync(antlr4::Parser*) override {}
  void reportMatch(antlr4::Parser*) override {}
  bool inErrorRecoveryMode(antlr4::Parser*) override { return false; }

 private:
  const Tokens& tokens_;
};

// Notes the rules and tokens that the generated code passes in a ParseTree. That code names the
// runtime's members without qualifying them, so those here take their place, and can be inlined.
class RecordingParser : public antlr4::Parser {
 public:
  explicit RecordingParser(antlr4::TokenStream* tokens)
      : antlr4::Parser(tokens), _input(static_cast<Tokens*>(tokens)) {}

  void enterRule(antlr4::ParserRuleContext*, size_t, size_t rule) final {
    if (depth_ > rule_depth_limit || tree_.size() > statement_node_limit) refuse_size();
    Node& node = tree_.emplace_back();
    node.token.begin = _input->current().begin;
    node.rule = static_cast<grammar::Rule>(rule);
    node.next = std::exchange(innermost_, static_cast<std::uint32_t>(tree_.size() - 1));
    ++depth_;
  }

  void exitRule() {
    Node& node = tree_[innermost_];
    node.token.end = _input->previous().end;
    innermost_ = std::exchange(node.next, static_cast<std::uint32_t>(tree_.size()));
    --depth_;
  }

  // The generated code leaves each rule through this. The runtime's allocates.
  template <typename Action>
  struct Finally {
    Action action;
    ~Finally() { action(); }
  };
  template <typename Action>
  static Finally<Action> finally(Action action) {
    return {action};
  }

  void enterOuterAlt(antlr4::ParserRuleContext*, size_t) final {}

  // Only prediction and recovery would read the state.
  static void setState(size_t) {}

  antlr4::Token* match(size_t type) final {
    if (_input->LA(1) != type) _errHandler->fail(static_cast<lexer::Kind>(type));
    return consume();
  }

  antlr4::Token* consume() final {
    Node& node = tree_.emplace_back();
    node.token = _input->current();
    node.next = static_cast<std::uint32_t>(tree_.size());
    _input->consume();
    return nullptr;
  }

  const ParseTree& tree() const { return tree_; }
  void forget() { tree_.clear(); }

 protected:
  // A rule's context would be touched only after an error, and by then we have thrown.
  struct NoContexts {
    template <typename Context>
    static Context* createInstance(antlr4::ParserRuleContext*, size_t) {
      return nullptr;
    }
  };

  NoContexts _tracker;
  Tokens* _input;
  std::unique_ptr<NoRecovery> _errHandler = std::make_unique<NoRecovery>(*_input);

 private:
  static constexpr std::size_t rule_depth_limit = 1500;
  static constexpr std::size_t statement_node_limit = 4'000'000;

  [[noreturn]] void refuse_size() const {
    throw Error({&_input->source(), _input->current().begin, _input->current().end},
                ErrorCode::limit,
                tree_.size() > statement_node_limit ? "this statement is too long"
                                                    : "this nests too deeply",
                "split it up");
  }

  ParseTree tree_;
  std::uint32_t innermost_ = 0;  // open rule; until it closes, its `next` is the one around it
  std::size_t depth_ = 0;
};

}  // namespace vaultc::parser
