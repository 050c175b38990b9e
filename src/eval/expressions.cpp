#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/frame.hpp"
#include "eval/indexing.hpp"
#include "eval/iteration.hpp"
#include "eval/numbers.hpp"
#include "eval/operators.hpp"
#include "eval/repr.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {

using ast::Expression;
using Shape = ast::Expression::Kind;

Value Frame::evaluate(const Expression& expression) {
  const Deeper level;
  const std::vector<Expression>& operands = expression.operands;
  switch (expression.kind) {
    case Shape::name: return read(expression);
    case Shape::list:
    case Shape::tuple: return sequence(expression);
    case Shape::dict: return dictionary(expression);
    case Shape::format: return format(expression);
    case Shape::unary: return apply_unary(expression.op, evaluate(operands[0]));
    case Shape::binary: return binary(expression);
    case Shape::choice: return evaluate(operands[truth(evaluate(operands[1])) ? 0 : 2]);
    case Shape::attribute:
    case Shape::index:
    case Shape::slice: return access(expression);
    case Shape::call: return call(expression);
    case Shape::function: return closure(expression);
    case Shape::list_comprehension:
    case Shape::dict_comprehension: {
      const bool is_list = expression.kind == Shape::list_comprehension;
      Value result = is_list ? Value::list({}) : make_table(Kind::dict);
      comprehend(expression, is_list ? 1 : 2, result);
      return result;
    }
    default: return literal(expression);
  }
}

Value Frame::literal(const Expression& expression) {
  blame(expression.span);
  switch (expression.kind) {
    case Shape::string: return Value::string(expression.text);
    case Shape::bytes: return Value::string(expression.text, Kind::bytes);
    case Shape::integer: return parse_integer(expression.text, 0);
    case Shape::floating: return Value::floating(parse_float(expression.text));
    case Shape::ellipsis: return Value::ellipsis();
    default: return {};
  }
}

Value& Frame::variable(const ast::Binding& binding) {
  if (binding.scope == ast::Binding::Scope::global) return module_.globals[binding.index].value;
  if (binding.scope == ast::Binding::Scope::captured) return cells_[binding.index].as<Cell>().value;
  Value& slot = locals_[binding.index];
  return slot.is(Kind::cell) ? slot.as<Cell>().value : slot;
}

Value Frame::read(const Expression& name) {
  if (const Value& value = variable(name.binding)) return value;
  if (name.binding.scope == ast::Binding::Scope::global) {
    Global& global = module_.globals[name.binding.index];
    if (global.definition.source == nullptr) {
      if (!global.builtin) throw interpreter_.unknown_name(name.span, module_);
      if (global.builtin_use.source == nullptr) global.builtin_use = name.span;
      return global.builtin;
    }
  }
  throw Error(name.span, ErrorCode::unassigned,
              format_text("`{}` is used before it is assigned", shorten(name.text)));
}

Value Frame::sequence(const Expression& expression) {
  std::vector<Value> items;
  items.reserve(expression.operands.size());
  for (const Expression& item : expression.operands) items.push_back(evaluate(item));
  return Value::list(std::move(items), expression.kind == Shape::list ? Kind::list : Kind::tuple);
}

Value Frame::dictionary(const Expression& expression) {
  Value dict = make_table(Kind::dict);
  for (std::size_t at = 0; at < expression.operands.size(); at += 2) {
    const Value key = evaluate(expression.operands[at]);
    Value value = evaluate(expression.operands[at + 1]);
    blame(expression.operands[at].span);
    if (!dict.as<Table>().put(key, std::move(value)))
      refuse_value(format_text("the key {} appears twice", brief(key)));
  }
  return dict;
}

Value Frame::format(const Expression& expression) {
  Value parts = Value::list({});
  for (const Expression& part : expression.operands) {
    const Value value = evaluate(part.kind == Shape::field ? part.operands[0] : part);
    parts.as<List>().append(
        Value::string(part.kind == Shape::field && part.text == "r" ? repr(value) : str(value)));
  }
  std::string text;
  for (const Value& part : parts.items()) append_text(text, part.text());
  return Value::string(std::move(text));
}

Value Frame::binary(const Expression& expression) {
  Value left = evaluate(expression.operands[0]);
  if (expression.op == ast::Operator::logical_or)
    return truth(left) ? left : evaluate(expression.operands[1]);
  if (expression.op == ast::Operator::logical_and)
    return truth(left) ? evaluate(expression.operands[1]) : left;
  const Value right = evaluate(expression.operands[1]);
  blame(expression.span);
  return apply_binary(expression.op, left, right);
}

Value Frame::access(const Expression& expression) {
  std::array<Value, 4> parts;
  for (std::size_t at = 0; at < expression.operands.size(); ++at)
    parts[at] = evaluate(expression.operands[at]);
  blame(expression.span);
  if (expression.kind == Shape::attribute) return require_attribute(parts[0], expression.text);
  return expression.kind == Shape::index ? get_item(parts[0], parts[1])
                                         : get_slice(parts[0], parts[1], parts[2], parts[3]);
}

Value Frame::call(const Expression& expression) {
  const Value function = evaluate(expression.operands[0]);
  Arguments arguments;
  for (const Expression& argument : std::span(expression.operands).subspan(1)) {
    const bool is_plain = argument.kind < Shape::named || argument.kind > Shape::spread_named;
    Value value = evaluate(is_plain ? argument : argument.operands[0]);
    blame(argument.span);
    if (is_plain) {
      arguments.positional.push_back(std::move(value));
    } else if (argument.kind == Shape::named) {
      if (arguments.named.empty()) arguments.named.reserve(expression.operands.size());
      spend_copying(argument.text.size());
      arguments.named.emplace_back(argument.text, std::move(value));
    } else if (argument.kind == Shape::spread) {
      for (Value& item : elements_of(value)) arguments.positional.push_back(std::move(item));
    } else {
      if (!value.is(Kind::dict)) refuse_type("`**`", "dict", value);
      value.as<Table>().each([&](const Value& key, const Value& item) {
        spend_scanning(expect_string(key, "an argument's name").size());
        arguments.named.emplace_back(key.text(), item);
      });
    }
  }
  return interpreter_.call(function, std::move(arguments), &expression);
}

Value Frame::closure(const Expression& expression) {
  Value value = Value::make<Closure>(Kind::function);
  auto& made = value.as<Closure>();
  made.code = expression.function;
  made.module = &module_;
  for (const ast::Parameter& parameter : made.code->parameters) {
    made.annotations.push_back(evaluate(parameter.annotation));
    made.defaults.push_back(evaluate(parameter.fallback));
  }
  made.annotations.push_back(evaluate(made.code->result_annotation));
  for (const ast::Binding& capture : made.code->captures) {
    spend();
    if (capture.scope == ast::Binding::Scope::captured) {
      made.cells.push_back(cells_[capture.index]);
      continue;
    }
    Value& slot = locals_[capture.index];
    if (!slot.is(Kind::cell)) slot = Value::make<Cell>(Kind::cell, slot);
    made.cells.push_back(slot);
  }
  made.weigh((made.annotations.size() * 4 + made.cells.capacity() + 8) * sizeof(Value));
  return value;
}

void Frame::comprehend(const Expression& expression, std::size_t clause, const Value& result) {
  const Deeper level;
  const std::vector<Expression>& parts = expression.operands;
  if (clause == parts.size()) {
    Value first = evaluate(parts[0]);
    if (result.is(Kind::list)) return result.as<List>().append(std::move(first));
    Value second = evaluate(parts[1]);
    blame(parts[0].span);
    result.as<Table>().put(first, std::move(second));
    return;
  }
  Value subject = evaluate(parts[clause].operands.back());
  if (parts[clause].kind == Shape::if_clause) {
    if (truth(subject)) comprehend(expression, clause + 1, result);
    return;
  }
  blame(parts[clause].operands[1].span);
  Iteration iteration(std::move(subject));
  while (Value item = iteration.next()) {
    assign(parts[clause].operands[0], std::move(item));
    comprehend(expression, clause + 1, result);
  }
}

}  // namespace vaultc::eval
