#include "eval/iteration.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {

Iteration::Iteration(Value source) : source_(std::move(source)) {
  if ((source_.kind() < Kind::list || source_.kind() > Kind::set) && !source_.is(Kind::range)) {
    throw Error(ErrorCode::bad_type, format_text("this {} is not iterable", type_name(source_)),
                source_.is_text() ? "put it in a list, or use .elems() for its characters" : "");
  }
  ++source_.object().iterations;
}

Value Iteration::next() {
  spend();
  if (source_.is(Kind::range)) {
    const auto index = static_cast<std::int64_t>(position_++);
    return index < source_.as<Range>().size ? Value::integer(source_.as<Range>().at(index))
                                            : Value{};
  }
  if (source_.kind() < Kind::dict)
    return position_ < source_.items().size() ? source_.items()[position_++] : Value{};
  const Table::Entry* entry = source_.as<Table>().next(position_);
  return entry != nullptr ? entry->key : Value{};
}

std::vector<Value> elements_of(const Value& iterable) {
  Iteration iteration(iterable);
  std::vector<Value> items;
  const std::size_t count = iterable.is(Kind::range)
                                ? static_cast<std::size_t>(iterable.as<Range>().size)
                            : iterable.kind() < Kind::dict ? iterable.items().size()
                                                           : iterable.as<Table>().size();
  require_room(count, sizeof(Value));
  items.reserve(count);
  while (Value item = iteration.next()) items.push_back(std::move(item));
  return items;
}

}  // namespace vaultc::eval
