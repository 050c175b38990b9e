#include "ast/shape.hpp"

#include "ast/walk.hpp"

namespace vaultc::ast {
namespace {

// Each node comes before its parts and says how many it has, so the bytes read in one way only.
struct ShapeWriter {
  std::string& shape;

  void number(std::size_t value) const {
    constexpr std::size_t more = 0x80;
    for (; value >= more; value /= more) shape += static_cast<char>(value % more + more);
    shape += static_cast<char>(value);
  }

  void text(const std::string& value) const {
    number(value.size());
    shape += value;
  }

  void operator()(const Statement& statement) const {
    number(static_cast<std::size_t>(statement.kind));
    number(static_cast<std::size_t>(statement.op));
    number(statement.operands.size());
    number(statement.blocks.size());
    for (const Block& block : statement.blocks) number(block.size());
  }

  void operator()(const Expression& expression) const {
    number(static_cast<std::size_t>(expression.kind));
    number(static_cast<std::size_t>(expression.op));
    number(expression.operands.size());
    text(expression.text);
    if (!expression.function) return;
    text(expression.function->name);
    number(expression.function->parameters.size());
    number(expression.function->body.size());
  }

  void operator()(const Parameter& parameter) const {
    number(static_cast<std::size_t>(parameter.kind));
    text(parameter.name);
  }
};

}  // namespace

void append_shape(std::string& shape, const Block& block) { walk(block, ShapeWriter{shape}); }

}  // namespace vaultc::ast
