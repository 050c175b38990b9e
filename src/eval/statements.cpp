#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/annotations.hpp"
#include "eval/frame.hpp"
#include "eval/indexing.hpp"
#include "eval/iteration.hpp"
#include "eval/operators.hpp"

namespace vaultc::eval {

Value Frame::run(const ast::Block& body) {
  execute(body);
  return result_;
}

Frame::Flow Frame::execute(const ast::Block& block) {
  const Deeper level;
  for (const ast::Statement& statement : block) {
    if (const Flow flow = execute(statement); flow != Flow::onward) return flow;
  }
  return Flow::onward;
}

Frame::Flow Frame::execute(const ast::Statement& statement) {
  using Form = ast::Statement::Kind;
  const std::vector<ast::Expression>& operands = statement.operands;
  blame(statement.span);
  spend();
  switch (statement.kind) {
    case Form::expression: evaluate(operands[0]); break;
    case Form::assign: {
      Value value = evaluate(operands[1]);
      if (operands.size() > 2)
        check_annotation(evaluate(operands[2]), value, shorten(operands[0].span.text()));
      assign(operands[0], std::move(value));
      break;
    }
    case Form::update: update(statement); break;
    case Form::conditional:
      for (std::size_t branch = 0; branch < statement.blocks.size(); ++branch) {
        if (branch == operands.size() || truth(evaluate(operands[branch])))
          return execute(statement.blocks[branch]);
      }
      break;
    case Form::loop: return loop(statement);
    case Form::load: load(statement); break;
    case Form::leave:
      if (!operands.empty()) result_ = evaluate(operands[0]);
      return Flow::leave;
    case Form::stop: return Flow::stop;
    case Form::skip: return Flow::skip;
    case Form::pass: break;
  }
  return Flow::onward;
}

Frame::Flow Frame::loop(const ast::Statement& statement) {
  Value iterable = evaluate(statement.operands[1]);
  blame(statement.operands[1].span);
  Iteration iteration(std::move(iterable));
  while (Value item = iteration.next()) {
    assign(statement.operands[0], std::move(item));
    const Flow flow = execute(statement.blocks[0]);
    if (flow == Flow::leave) return flow;
    if (flow == Flow::stop) break;
  }
  return Flow::onward;
}

void Frame::load(const ast::Statement& statement) {
  const ast::Expression& name = statement.operands[0];
  blame(name.span);
  const Module& loaded = interpreter_.hooks_.load(*name.span.source, name.text);
  for (std::size_t at = 1; at < statement.operands.size(); at += 2) {
    const ast::Expression& wanted = statement.operands[at + 1];
    Global& global = module_.globals[statement.operands[at].binding.index];
    global.value = loaded.exported(wanted.text);
    global.loaded = true;
    if (!global.value) throw loaded.missing_export(name.text, wanted);
  }
}

void Frame::update(const ast::Statement& statement) {
  const ast::Expression& target = statement.operands[0];
  const auto updated = [&](const Value& old) {
    const Value operand = evaluate(statement.operands[1]);
    blame(statement.span);
    return apply_update(statement.op, old, operand);
  };
  if (target.kind != ast::Expression::Kind::index) return assign(target, updated(evaluate(target)));
  const Value container = evaluate(target.operands[0]);
  const Value key = evaluate(target.operands[1]);
  set_item(container, key, updated(get_item(container, key)));
}

void Frame::assign(const ast::Expression& target, Value value) {
  using Form = ast::Expression::Kind;
  if (target.kind == Form::name) {
    variable(target.binding) = std::move(value);
    return;
  }
  if (target.kind == Form::attribute)
    throw Error(target.span, ErrorCode::frozen, "a field cannot be assigned to");
  if (target.kind == Form::index) {
    const Value container = evaluate(target.operands[0]);
    const Value key = evaluate(target.operands[1]);
    blame(target.span);
    return set_item(container, key, std::move(value));
  }
  const Deeper level;
  blame(target.span);
  std::vector<Value> items = elements_of(value);
  if (items.size() != target.operands.size())
    refuse_value(
        format_text("{} values cannot be unpacked into {}", items.size(), target.operands.size()));
  for (std::size_t at = 0; at < items.size(); ++at)
    assign(target.operands[at], std::move(items[at]));
}

}  // namespace vaultc::eval
