#pragma once

#include <span>
#include <vector>

#include "eval/interpreter.hpp"

namespace vaultc::eval {

// One running function, or one top-level statement: walks its syntax tree.
class Frame {
 public:
  enum class Flow : std::uint8_t { onward, stop, skip, leave };

  Frame(Interpreter& interpreter, Module& module, std::vector<Value> locals,
        std::span<const Value> cells = {})
      : interpreter_(interpreter), module_(module), locals_(std::move(locals)), cells_(cells) {}

  Value run(const ast::Block& body);
  Flow execute(const ast::Statement& statement);

 private:
  // In statements.cpp.
  Flow execute(const ast::Block& block);
  Flow loop(const ast::Statement& statement);
  void load(const ast::Statement& statement);
  void update(const ast::Statement& statement);
  void assign(const ast::Expression& target, Value value);

  // In expressions.cpp.
  Value evaluate(const ast::Expression& expression);
  Value& variable(const ast::Binding& binding);
  Value read(const ast::Expression& name);
  Value literal(const ast::Expression& expression);
  Value sequence(const ast::Expression& expression);
  Value dictionary(const ast::Expression& expression);
  Value format(const ast::Expression& expression);
  Value binary(const ast::Expression& expression);
  Value access(const ast::Expression& expression);
  Value call(const ast::Expression& expression);
  Value closure(const ast::Expression& expression);
  void comprehend(const ast::Expression& expression, std::size_t clause, const Value& result);

  // An error from here on is this code's.
  void blame(const Span& span) { interpreter_.where_ = span; }

  Interpreter& interpreter_;
  Module& module_;
  std::vector<Value> locals_;  // a slot turns into a cell when a closure captures it
  std::span<const Value> cells_;
  Value result_ = Value::none();
};

}  // namespace vaultc::eval
