// Packing names every member of a node, so that a new member stops the build until it is packed.

#include "ast/packed.hpp"

#include <limits>

#include "base/diagnostic.hpp"

namespace vaultc::ast {

void Packer::add_number(std::size_t number) {
  if (number > std::numeric_limits<PackedNumber>::max())
    throw Error(ErrorCode::limit, "this module is too large to pack");
  numbers_.push_back(static_cast<PackedNumber>(number));
}

PackedNumber Unpacker::read_number() {
  const PackedNumber number = rest_.numbers.front();
  rest_.numbers = rest_.numbers.subspan(1);
  return number;
}

void Packer::add(const std::string& text) {
  add_number(text.size());
  text_ += text;
}

void Unpacker::read(std::string& text) {
  const std::size_t size = read_number();
  if (size == 0) return;
  text.append(rest_.text.substr(0, size));
  rest_.text.remove_prefix(size);
}

void Packer::add(const Span& span) {
  add_number(span.source == nullptr ? 0 : 1);
  add_number(span.begin);
  add_number(span.end);
}

void Unpacker::read(Span& span) {
  span.source = read_number() == 0 ? nullptr : &source_;
  span.begin = read_number();
  span.end = read_number();
}

template <typename Item>
void Packer::add_each(const std::vector<Item>& items) {
  add_number(items.size());
  for (const Item& item : items) add(item);
}

template <typename Item>
void Unpacker::read_each(std::vector<Item>& items) {
  items.resize(read_number());
  for (Item& item : items) read(item);
}

void Packer::add(const Expression& expression) {
  const auto& [kind, op, height, unresolved_binding, span, text, operands, function] = expression;
  add_number(static_cast<std::size_t>(kind));
  add_number(static_cast<std::size_t>(op));
  add_number(height);
  add(span);
  add(text);
  add_each(operands);
  if (kind == Expression::Kind::function) add(*function);
}

void Unpacker::read(Expression& expression) {
  expression.kind = static_cast<Expression::Kind>(read_number());
  expression.op = static_cast<Operator>(read_number());
  expression.height = read_number();
  read(expression.span);
  read(expression.text);
  read_each(expression.operands);
  if (expression.kind != Expression::Kind::function) return;
  expression.function = std::make_shared<Function>();
  read(*expression.function);
}

void Packer::add(const Parameter& parameter) {
  const auto& [kind, name, span, annotation, fallback] = parameter;
  add_number(static_cast<std::size_t>(kind));
  add(name);
  add(span);
  add(annotation);
  add(fallback);
}

void Unpacker::read(Parameter& parameter) {
  parameter.kind = static_cast<Parameter::Kind>(read_number());
  read(parameter.name);
  read(parameter.span);
  read(parameter.annotation);
  read(parameter.fallback);
}

void Packer::add(const Function& function) {
  const auto& [name, parameters, result_annotation, body, unresolved_locals, unresolved_captures] =
      function;
  add(name);
  add_each(parameters);
  add(result_annotation);
  add(body);
}

void Unpacker::read(Function& function) {
  read(function.name);
  read_each(function.parameters);
  read(function.result_annotation);
  read(function.body);
}

void Packer::add(const Statement& statement) {
  const auto& [kind, op, span, operands, blocks] = statement;
  add_number(static_cast<std::size_t>(kind));
  add_number(static_cast<std::size_t>(op));
  add(span);
  add_each(operands);
  add_each(blocks);
}

void Unpacker::read(Statement& statement) {
  statement.kind = static_cast<Statement::Kind>(read_number());
  statement.op = static_cast<Operator>(read_number());
  read(statement.span);
  read_each(statement.operands);
  read_each(statement.blocks);
}

void Packer::add(const Block& block) { add_each(block); }

void Unpacker::read(Block& block) { read_each(block); }

Block Unpacker::next() {
  Block block;
  if (!rest_.numbers.empty()) read(block);
  return block;
}

}  // namespace vaultc::ast
