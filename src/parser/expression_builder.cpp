#include "parser/expression_builder.hpp"

#include <optional>
#include <set>

#include "base/format.hpp"
#include "lexer/strings.hpp"

namespace vaultc::parser {
namespace {

using ast::Expression;
using ast::Operator;
using grammar::Rule;
using lexer::Kind;
using Shape = ast::Expression::Kind;

constexpr std::uint16_t height_limit = 1000;

[[noreturn]] void refuse_height(const Span& span) {
  throw Error(span, ErrorCode::limit,
              format_text("this expression is more than {} operations deep", height_limit),
              "split it up");
}

void attach(Expression& parent, Expression&& operand) {
  if (operand.height >= height_limit) refuse_height(operand.span);
  parent.height = std::max<std::uint16_t>(parent.height, operand.height + 1);
  parent.operands.push_back(std::move(operand));
}

template <typename... Operands>
Expression node(Shape shape, const Span& span, Operands&&... operands) {
  Expression made{.kind = shape, .span = span};
  made.operands.reserve(sizeof...(operands));
  (attach(made, std::forward<Operands>(operands)), ...);
  return made;
}

Span joined(const Span& first, const Span& last) { return {first.source, first.begin, last.end}; }

Expression optional_expression(Cursor& cursor) {
  return cursor.at_rule() ? build_expression(cursor.enter()) : Expression{};
}

void attach_clauses(Expression& comprehension, Cursor clauses) {
  while (!clauses.done()) {
    const lexer::Token keyword = clauses.take();
    Expression clause = node(keyword.kind == Kind::For ? Shape::for_clause : Shape::if_clause,
                             clauses.span_of(keyword));
    if (keyword.kind == Kind::For) {
      attach(clause, build_target(clauses.enter()));
      clauses.take();
    }
    attach(clause, build_expression(clauses.enter()));
    attach(comprehension, std::move(clause));
    if (comprehension.operands.size() > lexer::nesting_limit) refuse_height(comprehension.span);
  }
}

Expression collection(Cursor cursor) {
  const bool is_list = cursor.rule() == Rule::List;
  Expression made = node(is_list ? Shape::list : Shape::dict, cursor.span());
  made.operands.reserve(cursor.count_rules() * (is_list ? 1 : 2));
  cursor.take();
  cursor.each_item([&](Cursor item) {
    if (is_list) return attach(made, build_expression(item));
    attach(made, build_expression(item.enter()));
    item.take();
    attach(made, build_expression(item.enter()));
  });
  if (cursor.at(Rule::Comprehension)) {
    made.kind = is_list ? Shape::list_comprehension : Shape::dict_comprehension;
    attach_clauses(made, cursor.enter());
  }
  return made;
}

Expression format_string(Cursor cursor) {
  Expression made = node(Shape::format, cursor.span());
  while (!cursor.done()) {
    const lexer::Token token = cursor.take();
    if (token.kind == Kind::FormatText) attach(made, build_leaf(cursor.source(), token));
    if (token.kind != Kind::FieldStart) continue;
    Expression field = node(Shape::field, cursor.span_of(token), build_expression(cursor.enter()));
    if (cursor.at(Kind::Conversion)) field.text = cursor.span_of(cursor.take()).text().substr(1);
    attach(made, std::move(field));
  }
  return made;
}

Expression argument(Cursor cursor) {
  if (!cursor.at_rule()) {
    const Shape shape = cursor.take().kind == Kind::Star ? Shape::spread : Shape::spread_named;
    return node(shape, cursor.span(), build_expression(cursor.enter()));
  }
  Expression first = build_expression(cursor.enter());
  if (!cursor.take(Kind::Equal)) return first;
  if (first.kind != Shape::name)
    throw Error(first.span, ErrorCode::syntax, "an argument's name must be a plain name",
                "to compare, write `==`");
  Expression named = node(Shape::named, cursor.span(), build_expression(cursor.enter()));
  named.text = std::move(first.text);
  return named;
}

Expression call(Expression function, Cursor cursor) {
  Expression made = node(Shape::call, joined(function.span, cursor.span()));
  made.operands.reserve(cursor.count_rules() + 1);
  attach(made, std::move(function));
  cursor.take();
  Shape latest = Shape::call;
  cursor.each_item([&](Cursor item) {
    Expression next = argument(item);
    const Shape shape =
        next.kind >= Shape::named && next.kind <= Shape::spread_named ? next.kind : Shape::call;
    const bool named_after_spread = shape == Shape::named && latest == Shape::spread;
    if ((shape < latest && !named_after_spread) || (shape == latest && shape > Shape::named)) {
      throw Error(next.span, ErrorCode::syntax, "this argument is out of order",
                  "give positional arguments, then named ones, then `*`, then `**`");
    }
    latest = std::max(latest, shape);
    attach(made, std::move(next));
  });
  return made;
}

Expression subscript(Expression object, Cursor cursor) {
  const Span span = joined(object.span, cursor.span());
  cursor.take();
  Expression first = optional_expression(cursor);
  if (!cursor.take(Kind::Colon)) {
    if (!first) throw Error(cursor.span(), ErrorCode::syntax, "an index is missing here");
    return node(Shape::index, span, std::move(object), std::move(first));
  }
  Expression stop = optional_expression(cursor);
  cursor.take(Kind::Colon);
  return node(Shape::slice, span, std::move(object), std::move(first), std::move(stop),
              optional_expression(cursor));
}

Expression atom(Cursor& parent) {
  if (!parent.at_rule()) return build_leaf(parent.source(), parent.take());
  Cursor cursor = parent.enter();
  if (cursor.rule() == Rule::Format) return format_string(cursor);
  if (cursor.rule() != Rule::Group) return collection(cursor);
  cursor.take();
  return cursor.at_rule() ? build_expression(cursor.enter()) : node(Shape::tuple, cursor.span());
}

Expression primary(Cursor cursor) {
  Expression value = atom(cursor);
  while (!cursor.done()) {
    if (cursor.take(Kind::Dot)) {
      const Span name = cursor.span_of(cursor.take());
      const Span span = joined(value.span, name);
      value = node(Shape::attribute, span, std::move(value));
      value.text = name.text();
    } else if (cursor.at(Rule::Call)) {
      value = call(std::move(value), cursor.enter());
    } else {
      value = subscript(std::move(value), cursor.enter());
    }
  }
  return value;
}

// Precedence climbing: takes operators that bind at least as tightly as `weakest`.
Expression operation(Cursor& cursor, int weakest, std::size_t depth = 0);

Expression operand(Cursor& cursor, int weakest, std::size_t depth) {
  if (cursor.at_rule()) return primary(cursor.enter());
  const Span sign = cursor.span_of(cursor.take());
  const Operator op = operator_spelt(sign.text());
  const int strength = precedence_of(op == Operator::logical_not ? op : Operator::invert);
  if (strength < weakest)
    throw Error(sign, ErrorCode::syntax, "`not` cannot stand here",
                "put it and its operand in parentheses");
  if (depth > lexer::nesting_limit) throw Error(sign, ErrorCode::limit, "too many signs in a row");
  Expression inner = operation(cursor, strength, depth + 1);
  const Span span = joined(sign, inner.span);
  Expression made = node(Shape::unary, span, std::move(inner));
  made.op = op;
  return made;
}

Expression operation(Cursor& cursor, int weakest, std::size_t depth) {
  Expression left = operand(cursor, weakest, depth);
  for (bool compared = false; !cursor.done();) {
    const Cursor infix = Cursor(cursor).enter();
    const Operator op =
        infix.at(Kind::Not) ? Operator::not_in : operator_spelt(infix.span().text());
    if (precedence_of(op) < weakest) break;
    if (precedence_of(op) == precedence_of(Operator::equal) && std::exchange(compared, true)) {
      throw Error(infix.span(), ErrorCode::syntax, "comparisons cannot be chained",
                  "join two comparisons with `and`");
    }
    cursor.enter();
    Expression right = operation(cursor, precedence_of(op) + 1, depth);
    const Span span = joined(left.span, right.span);
    left = node(Shape::binary, span, std::move(left), std::move(right));
    left.op = op;
  }
  return left;
}

Expression lambda(Cursor cursor) {
  Expression made = node(Shape::function, cursor.span());
  made.function = std::make_shared<ast::Function>();
  made.function->name = "lambda";
  made.function->parameters = build_parameters(cursor);
  cursor.take();
  ast::Statement& body = made.function->body.emplace_back(
      ast::Statement{.kind = ast::Statement::Kind::leave, .span = made.span});
  body.operands.push_back(build_expression(cursor.enter()));
  made.height = body.operands[0].height + 1;
  for (const ast::Parameter& parameter : made.function->parameters) {
    made.height = std::max<std::uint16_t>(made.height, parameter.fallback.height + 1);
  }
  return made;
}

Expression test(Cursor cursor) {
  if (cursor.take(Kind::Lambda)) return lambda(cursor);
  Expression value = build_expression(cursor.enter());
  if (!cursor.take(Kind::If)) return value;
  Expression condition = build_expression(cursor.enter());
  cursor.take();
  return node(Shape::choice, cursor.span(), std::move(value), std::move(condition),
              build_expression(cursor.enter()));
}

Expression sequence(Cursor cursor) {
  Cursor rest = cursor;
  const Cursor first = rest.enter();
  if (rest.done()) return build_expression(first);
  Expression tuple = node(Shape::tuple, cursor.span());
  cursor.each_item([&](Cursor item) { attach(tuple, build_expression(item)); });
  return tuple;
}

void check_target(const Expression& target) {
  if (target.kind == Shape::list || target.kind == Shape::tuple) {
    for (const Expression& part : target.operands) check_target(part);
  } else if (target.kind != Shape::name && target.kind != Shape::index &&
             target.kind != Shape::attribute) {
    throw Error(target.span, ErrorCode::syntax, "this cannot be assigned to");
  }
}

}  // namespace

Operator operator_spelt(std::string_view spelling) {
  auto op = Operator::logical_or;
  while (op != Operator::invert && spelling_of(op) != spelling)
    op = static_cast<Operator>(static_cast<int>(op) + 1);
  return op;
}

Expression build_leaf(const Source& source, const lexer::Token& token) {
  const Span span{&source, token.begin, token.end};
  switch (token.kind) {
    case Kind::Name: return {.kind = Shape::name, .span = span, .text = std::string(span.text())};
    case Kind::Integer:
      return {.kind = Shape::integer, .span = span, .text = std::string(span.text())};
    case Kind::Float:
      return {.kind = Shape::floating, .span = span, .text = std::string(span.text())};
    case Kind::Ellipsis: return {.kind = Shape::ellipsis, .span = span};
    default:
      return {.kind = token.kind == Kind::Bytes ? Shape::bytes : Shape::string,
              .span = span,
              .text = lexer::string_value(source, token)};
  }
}

Expression build_expression(Cursor rule) {
  // Most values are a lone literal or name, wrapped in three rules that add nothing.
  if (const lexer::Token* only = rule.only_token()) return build_leaf(rule.source(), *only);
  switch (rule.rule()) {
    case Rule::Test: return test(rule);
    case Rule::Operation: return operation(rule, 0);
    case Rule::Primary: return primary(rule);
    default: return sequence(rule);
  }
}

Expression build_target(Cursor rule) {
  Expression target = build_expression(rule);
  check_target(target);
  return target;
}

std::vector<ast::Parameter> build_parameters(Cursor& cursor) {
  using Role = ast::Parameter::Kind;
  std::vector<ast::Parameter> parameters;
  std::set<std::string> names;
  Role next_role = Role::ordinary;
  std::optional<Span> bare_star;
  cursor.each_item([&](Cursor item) {
    ast::Parameter parameter{.kind = item.take(Kind::Star)       ? Role::extra
                                     : item.take(Kind::StarStar) ? Role::extra_named
                                                                 : next_role,
                             .span = item.span()};
    const auto refuse = [&](const char* message) {
      throw Error(parameter.span, ErrorCode::syntax, message);
    };
    if (item.at(Kind::Name)) parameter.name = item.span_of(item.take()).text();
    if (item.take(Kind::Colon)) parameter.annotation = build_expression(item.enter());
    if (item.take(Kind::Equal)) parameter.fallback = build_expression(item.enter());

    if (next_role == Role::extra_named) refuse("no parameter may follow `**`");
    if (parameter.kind == Role::extra && next_role != Role::ordinary)
      refuse("a function has at most one `*`");
    if (parameter.kind >= Role::extra && parameter.fallback)
      refuse("this parameter cannot have a default");
    if (parameter.kind == Role::ordinary && !parameter.fallback && !parameters.empty() &&
        parameters.back().fallback) {
      refuse("a required parameter cannot follow an optional one");
    }
    if (!names.insert(parameter.name).second) refuse("this parameter is named twice");
    if (parameter.kind >= Role::extra)
      next_role = parameter.kind == Role::extra ? Role::named_only : Role::extra_named;
    if (parameter.kind == Role::named_only) bare_star.reset();
    if (parameter.name.empty()) {
      bare_star = parameter.span;
    } else {
      parameters.push_back(std::move(parameter));
    }
  });
  if (bare_star)
    throw Error(*bare_star, ErrorCode::syntax, "a named parameter must follow a bare `*`");
  return parameters;
}

}  // namespace vaultc::parser
