#include "parser/tree_builder.hpp"

#include "parser/expression_builder.hpp"

namespace vaultc::parser {
namespace {

using ast::Statement;
using grammar::Rule;
using lexer::Kind;

void add_statements(ast::Block& block, Cursor statement);

// Takes the `:` that `cursor` stands at, and the suite after it.
ast::Block suite(Cursor& cursor) {
  cursor.take();
  Cursor parts = cursor.enter();
  ast::Block block;
  while (!parts.done()) {
    if (parts.at_rule()) {
      add_statements(block, parts.enter());
    } else {
      parts.take();
    }
  }
  return block;
}

Statement definition(Cursor cursor) {
  cursor.take();
  ast::Expression name = build_leaf(cursor.source(), cursor.take());
  auto function = std::make_shared<ast::Function>();
  function->name = name.text;
  cursor.take();
  function->parameters = build_parameters(cursor);
  cursor.take();
  if (cursor.take(Kind::Arrow)) function->result_annotation = build_expression(cursor.enter());
  function->body = suite(cursor);

  Statement made{.kind = Statement::Kind::assign, .span = name.span};
  made.operands.push_back(std::move(name));
  made.operands.push_back({.kind = ast::Expression::Kind::function,
                           .span = made.span,
                           .function = std::move(function)});
  return made;
}

Statement conditional(Cursor cursor) {
  Statement made{.kind = Statement::Kind::conditional, .span = cursor.span()};
  while (!cursor.done()) {
    if (cursor.take().kind != Kind::Else) made.operands.push_back(build_expression(cursor.enter()));
    made.blocks.push_back(suite(cursor));
  }
  return made;
}

Statement loop(Cursor cursor) {
  Statement made{.kind = Statement::Kind::loop, .span = cursor.span()};
  cursor.take();
  made.operands.push_back(build_target(cursor.enter()));
  cursor.take();
  made.operands.push_back(build_expression(cursor.enter()));
  made.blocks.push_back(suite(cursor));
  return made;
}

Statement load(Cursor cursor) {
  Statement made{.kind = Statement::Kind::load, .span = cursor.span()};
  cursor.take();
  made.operands.push_back(build_leaf(cursor.source(), cursor.take()));
  cursor.take(Kind::Comma);
  cursor.each_item([&](Cursor binding) {
    ast::Expression local = build_leaf(cursor.source(), binding.take());
    ast::Expression original =
        binding.take(Kind::Equal) ? build_leaf(cursor.source(), binding.take()) : local;
    local.kind = ast::Expression::Kind::name;
    made.operands.push_back(std::move(local));
    made.operands.push_back(std::move(original));
  });
  if (made.operands.size() == 1)
    throw Error(made.span, ErrorCode::syntax, "this loads nothing",
                "name what to load: load(\"file.star\", \"name\")");
  return made;
}

Statement assignment(Cursor cursor) {
  Statement made{.kind = Statement::Kind::expression, .span = cursor.span()};
  const Cursor first = cursor.enter();
  made.operands.push_back(cursor.done() ? build_expression(first) : build_target(first));
  if (cursor.done()) return made;

  ast::Expression annotation =
      cursor.take(Kind::Colon) ? build_expression(cursor.enter()) : ast::Expression{};
  if (cursor.done()) throw Error(made.span, ErrorCode::syntax, "an annotated name needs a value");
  const std::string_view sign = cursor.span_of(cursor.take()).text();
  made.kind = sign == "=" ? Statement::Kind::assign : Statement::Kind::update;
  if (made.kind == Statement::Kind::update) {
    const auto shape = made.operands[0].kind;
    if (annotation || shape == ast::Expression::Kind::list ||
        shape == ast::Expression::Kind::tuple) {
      throw Error(made.operands[0].span, ErrorCode::syntax,
                  "only a name, an item or a field can be updated");
    }
    made.op = operator_spelt(sign.substr(0, sign.size() - 1));
  }
  made.operands.push_back(build_expression(cursor.enter()));
  if (annotation) made.operands.push_back(std::move(annotation));
  return made;
}

Statement simple(Cursor cursor) {
  if (cursor.at_rule()) return assignment(cursor);
  const Kind keyword = cursor.take().kind;
  if (keyword == Kind::Load) return load(cursor);
  Statement made{.span = cursor.span()};
  if (keyword == Kind::Break) made.kind = Statement::Kind::stop;
  if (keyword == Kind::Continue) made.kind = Statement::Kind::skip;
  if (keyword == Kind::Return) made.kind = Statement::Kind::leave;
  if (cursor.at_rule()) made.operands.push_back(build_expression(cursor.enter()));
  return made;
}

void add_statements(ast::Block& block, Cursor statement) {
  switch (statement.rule()) {
    case Rule::Statement: return add_statements(block, statement.enter());
    case Rule::Definition: return block.push_back(definition(statement));
    case Rule::Conditional: return block.push_back(conditional(statement));
    case Rule::Loop: return block.push_back(loop(statement));
    default: break;
  }
  do {
    block.push_back(simple(statement.enter()));
  } while (statement.take(Kind::Semicolon) && statement.at_rule());
  if (!statement.at(Kind::Newline))
    throw Error(statement.span_of(statement.next()), ErrorCode::syntax,
                "nothing stands before this `;`", "remove it");
}

}  // namespace

ast::Block build_statements(const Source& source, const ParseTree& tree) {
  ast::Block block;
  add_statements(block, Cursor(source, tree, 0));
  return block;
}

}  // namespace vaultc::parser
