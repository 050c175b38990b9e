#include "eval/operators.hpp"

#include <cmath>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/annotations.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/compare.hpp"
#include "eval/iteration.hpp"
#include "eval/numbers.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

using ast::Operator;

bool range_holds(const Range& range, const Value& item) {
  if (!item.is_number()) refuse_type("the left of `in`", "int", item);
  const Value whole =
      item.is(Kind::floating) && std::isfinite(item.real()) ? truncate(item.real()) : item;
  if (!whole.is(Kind::integer) || !equal(whole, item)) return false;
  const __int128 distance = static_cast<__int128>(whole.small()) - range.start;
  return distance % range.step == 0 && distance / range.step >= 0 &&
         distance / range.step < range.size;
}

bool holds(const Value& container, const Value& item) {
  if (container.is_sequence())
    return std::ranges::any_of(container.items(),
                               [&](const Value& held) { return equal(held, item); });
  if (container.is(Kind::dict) || container.is(Kind::set))
    return container.as<Table>().find(item) != nullptr;
  if (container.is(Kind::range)) return range_holds(container.as<Range>(), item);
  if (!container.is_text()) refuse_type("the right of `in`", "a container", container);
  if (container.is(Kind::bytes) && item.is(Kind::integer)) {
    if (item.small() < 0 || item.small() > 255) refuse_value("a byte is from 0 to 255");
    return find_text(container.text(), std::string(1, static_cast<char>(item.small()))) !=
           std::string_view::npos;
  }
  if (item.kind() != container.kind()) refuse_type("the left of `in`", type_name(container), item);
  return find_text(container.text(), item.text()) != std::string_view::npos;
}

template <typename Sequence>
Sequence repeated(const Sequence& once, std::int64_t times) {
  Sequence all;
  if (once.empty() || times <= 0) return all;
  require_room(static_cast<std::size_t>(times), once.size() * sizeof once[0]);
  const std::size_t size = once.size() * static_cast<std::size_t>(times);
  all.resize(size);
  std::ranges::copy(once, all.begin());
  for (std::size_t done = once.size(); done < size; done *= 2)
    std::copy_n(all.begin(), std::min(done, size - done), all.data() + done);
  return all;
}

template <typename Sequence>
Sequence concatenated(const Sequence& a, const Sequence& b) {
  require_room(a.size() + b.size(), sizeof a[0]);
  Sequence both;
  both.reserve(a.size() + b.size());
  both.insert(both.end(), a.begin(), a.end());
  both.insert(both.end(), b.begin(), b.end());
  return both;
}

Value repeat(const Value& sequence, const Value& times) {
  if (sequence.is_text())
    return Value::string(repeated(sequence.text(), expect_int(times, "*")), sequence.kind());
  if (sequence.is_sequence())
    return Value::list(repeated(sequence.items(), expect_int(times, "*")), sequence.kind());
  return {};
}

bool combines_tables(Operator op, const Value& a, const Value& b) {
  const bool on_sets = op == Operator::bit_and || op == Operator::bit_xor || op == Operator::minus;
  return a.kind() == b.kind() && (op == Operator::bit_or ? a.is(Kind::dict) || a.is(Kind::set)
                                                         : on_sets && a.is(Kind::set));
}

Value combine(Operator op, const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return arithmetic(op, a, b);
  if (op == Operator::plus && a.kind() == b.kind()) {
    if (a.is_text()) return Value::string(concatenated(a.text(), b.text()), a.kind());
    if (a.is_sequence()) return Value::list(concatenated(a.items(), b.items()), a.kind());
  }
  if (op == Operator::times && (a.is_integer() || b.is_integer()))
    return a.is_integer() ? repeat(b, a) : repeat(a, b);
  if (op == Operator::remainder && a.is(Kind::string))
    return Value::string(interpolate(a.text(), b));
  if (combines_tables(op, a, b)) {
    Value result = copy_table(a);
    update_table(op, result, b);
    return result;
  }
  return op == Operator::bit_or ? union_type(a, b) : Value{};
}

}  // namespace

Value apply_unary(Operator op, const Value& operand) {
  if (op == Operator::logical_not) return Value::boolean(!truth(operand));
  if (op == Operator::invert ? !operand.is_integer() : !operand.is_number())
    refuse_type(spelling_of(op), "a number", operand);
  if (op == Operator::plus) return operand;
  if (operand.is(Kind::floating)) return Value::floating(-operand.real());
  return arithmetic(Operator::minus, Value::integer(op == Operator::invert ? -1 : 0), operand);
}

Value apply_binary(Operator op, const Value& a, const Value& b) {
  switch (op) {
    case Operator::equal: return Value::boolean(equal(a, b));
    case Operator::not_equal: return Value::boolean(!equal(a, b));
    case Operator::less: return Value::boolean(compare(a, b) < 0);
    case Operator::greater: return Value::boolean(compare(a, b) > 0);
    case Operator::less_equal: return Value::boolean(compare(a, b) <= 0);
    case Operator::greater_equal: return Value::boolean(compare(a, b) >= 0);
    case Operator::in: return Value::boolean(holds(b, a));
    case Operator::not_in: return Value::boolean(!holds(b, a));
    default: break;
  }
  Value result = combine(op, a, b);
  if (!result)
    throw Error(ErrorCode::bad_type, format_text("`{} {} {}` is not supported", type_name(a),
                                                 spelling_of(op), type_name(b)));
  return result;
}

Value apply_update(Operator op, const Value& a, const Value& b) {
  if (op == Operator::plus && a.is(Kind::list) && b.kind() >= Kind::list) {
    extend_list(a, b);
  } else if (combines_tables(op, a, b)) {
    update_table(op, a, b);
  } else {
    return apply_binary(op, a, b);
  }
  return a;
}

}  // namespace vaultc::eval
