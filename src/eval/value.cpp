#include "eval/value.hpp"

#include <limits>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/numbers.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {

Value Value::string(std::string text, Kind kind) {
  Value value = make<Text>(kind, std::move(text));
  auto& made = value.as<Text>();
  spend(made.bytes.size() / 32);
  made.length = kind == Kind::bytes ? made.bytes.size() : count_characters(made.bytes);
  made.weigh(made.bytes.capacity());
  return value;
}

Value Value::list(std::vector<Value> items, Kind kind) {
  Value value = make<List>(kind, std::move(items));
  spend(value.items().size() / 4);
  value.object().weigh(value.items().capacity() * sizeof(Value));
  return value;
}

std::size_t Text::offset_of(std::size_t index) const {
  if (length == bytes.size()) return index;
  std::size_t offset = 0;
  for (; index > 0 && offset < bytes.size(); --index)
    offset += first_character(std::string_view(bytes).substr(offset)).size;
  spend_scanning(offset);
  return offset;
}

void List::append(Value item) {
  if (items.size() == items.capacity()) weigh((items.size() * 2 + 1) * sizeof(Value));
  items.push_back(std::move(item));
}

void List::each_part(const std::function<void(Value&)>& visit) {
  for (Value& item : items) visit(item);
}

Range::Range(std::int64_t first, std::int64_t end, std::int64_t stride)
    : start(first), stop(end), step(stride) {
  const __int128 count = (static_cast<__int128>(stop) - start + step + (step > 0 ? -1 : 1)) / step;
  if (count > std::numeric_limits<std::int64_t>::max()) refuse_value("this range is too long");
  size = static_cast<std::int64_t>(std::max<__int128>(count, 0));
}

std::int64_t Range::at(std::int64_t index) const {
  return static_cast<std::int64_t>(start + static_cast<__int128>(index) * step);
}

std::string_view type_name(const Value& value) {
  if (value.is(Kind::native)) return value.as<Native>().type_name();
  constexpr std::string_view names[] = {
      "nothing", "NoneType", "ellipsis", "bool",     "int",      "float", "int",
      "string",  "bytes",    "list",     "tuple",    "iterator", "dict",  "set",
      "struct",  "range",    "function", "function", "type",     "",      "cell"};
  return names[static_cast<int>(value.kind())];
}

bool truth(const Value& value) {
  switch (value.kind()) {
    case Kind::unset:
    case Kind::none: return false;
    case Kind::boolean:
    case Kind::integer: return value.small() != 0;
    case Kind::floating: return value.real() != 0;
    case Kind::string:
    case Kind::bytes: return !value.text().empty();
    case Kind::list:
    case Kind::tuple: return !value.items().empty();
    case Kind::dict:
    case Kind::set: return value.as<Table>().size() > 0;
    case Kind::range: return value.as<Range>().size > 0;
    default: return true;
  }
}

void freeze(const Value& value) {
  std::vector<Object*> pending;
  const std::function<void(Value&)> reach = [&](const Value& part) {
    if (part.is_object() && !std::exchange(part.object().frozen, true))
      pending.push_back(&part.object());
  };
  Value root = value;
  reach(root);
  while (!pending.empty()) {
    Object* next = pending.back();
    pending.pop_back();
    next->each_part(reach);
  }
}

void check_mutable(const Value& value) {
  if (value.object().frozen)
    throw Error(
        ErrorCode::frozen,
        format_text("this {} is frozen, because its module has finished loading", type_name(value)),
        "change a copy");
  if (value.object().iterations > 0)
    throw Error(ErrorCode::mutation,
                format_text("this {} cannot change during iteration", type_name(value)),
                "loop over a copy");
}

void refuse_type(std::string_view what, std::string_view wanted, const Value& found) {
  throw Error(ErrorCode::bad_type,
              format_text("{}: want {}, got {}", what, wanted, type_name(found)));
}

void refuse_value(std::string message) { throw Error(ErrorCode::bad_value, std::move(message)); }

const std::string& expect_string(const Value& value, std::string_view what) {
  if (!value.is(Kind::string)) refuse_type(what, "string", value);
  return value.text();
}

bool expect_bool(const Value& value, std::string_view what) {
  if (!value.is(Kind::boolean)) refuse_type(what, "True or False", value);
  return truth(value);
}

std::int64_t expect_int(const Value& value, std::string_view what) {
  if (!value.is_integer()) refuse_type(what, "int", value);
  if (value.is(Kind::integer)) return value.small();
  return std::numeric_limits<std::int64_t>::max() * compare_numbers(value, Value::integer(0));
}

}  // namespace vaultc::eval
