#include "parser/parser.hpp"

#include "grammar/StarlarkParser.h"
#include "parser/tree_builder.hpp"

namespace vaultc::parser {

struct Parser::State {
  explicit State(const Span& range) : tokens(range) {}

  Tokens tokens;
  vaultc_grammar::StarlarkParser generated{&tokens};
};

Parser::Parser(const Span& range) : state_(std::make_unique<State>(range)) {}

Parser::Parser(const Source& source)
    : Parser(Span{&source, 0, static_cast<std::uint32_t>(source.text().size())}) {}

Parser::~Parser() = default;

ast::Block Parser::next() {
  if (state_->tokens.current().kind == lexer::Kind::End) return {};
  state_->generated.forget();
  state_->generated.statement();
  return build_statements(state_->tokens.source(), state_->generated.tree());
}

const ParseTree& Parser::tree() const { return state_->generated.tree(); }

std::uint32_t Parser::position() const { return state_->tokens.current().begin; }

}  // namespace vaultc::parser
