#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/compare.hpp"
#include "eval/indexing.hpp"
#include "eval/iteration.hpp"
#include "eval/repr.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

using ast::Operator;

template <typename Type>
Type& changing(const Call& call) {
  check_mutable(call.receiver);
  return call.receiver.as<Type>();
}

[[noreturn]] void refuse_absent(const Call& call, const Value& wanted) {
  throw Error(ErrorCode::bad_index,
              format_text("{} is not in the {}", brief(wanted), type_name(call.receiver)));
}

std::size_t position_in_list(const Call& call, const Value& wanted, const Value& start = {},
                             const Value& end = {}) {
  const std::vector<Value>& items = call.receiver.items();
  const std::size_t last = bound_index(end, items.size(), items.size());
  for (std::size_t at = bound_index(start, items.size(), 0); at < last; ++at) {
    if (equal(items[at], wanted)) return at;
  }
  refuse_absent(call, wanted);
}

Value take_from_list(const Call& call, std::size_t index) {
  std::vector<Value>& items = changing<List>(call).items;
  spend((items.size() - index) / 8);
  Value item = std::move(items[index]);
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
  return item;
}

Value list_insert(Call& call) {
  const auto [index, item] = call.unpack({"index", "item"});
  List& list = changing<List>(call);
  expect_int(index, "index");
  const std::size_t at = bound_index(index, list.items.size(), 0);
  spend((list.items.size() - at) / 4);
  list.append(item);
  std::rotate(list.items.begin() + static_cast<std::ptrdiff_t>(at), list.items.end() - 1,
              list.items.end());
  return Value::none();
}

Value clear(Call& call) {
  call.take_nothing();
  call.receiver.is(Kind::list) ? changing<List>(call).items.clear() : changing<Table>(call).clear();
  return Value::none();
}

Value pop_first(Call& call) {
  call.take_nothing();
  std::size_t position = 0;
  const Table::Entry* first = changing<Table>(call).next(position);
  if (first == nullptr) refuse_value(format_text("the {} is empty", type_name(call.receiver)));
  Value key = first->key;
  Value value = call.receiver.as<Table>().remove(key);
  return call.receiver.is(Kind::set) ? key : Value::tuple({key, value});
}

Value dict_view(Call& call) {
  call.take_nothing();
  std::vector<Value> items;
  call.receiver.as<Table>().each([&](const Value& key, const Value& value) {
    items.push_back(call.name == "keys"     ? key
                    : call.name == "values" ? value
                                            : Value::tuple({key, value}));
  });
  return Value::list(std::move(items));
}

template <Operator op, bool in_place>
Value combine_sets(Call& call) {
  call.refuse_other_named();
  if (op == Operator::bit_xor && call.arguments.positional.size() != 1) call.unpack({"other"});
  Value result = in_place ? call.receiver : copy_table(call.receiver);
  check_mutable(result);
  for (const Value& other : call.arguments.positional) update_table(op, result, set_of(other));
  return in_place ? Value::none() : result;
}

Value relate_sets(Call& call) {
  const Value other = set_of(call.unpack({"other"})[0]);
  const Value common = copy_table(call.receiver);
  update_table(Operator::bit_and, common, other);
  const std::size_t wanted =
      call.name == "isdisjoint"
          ? 0
          : (call.name == "issubset" ? call.receiver : other).as<Table>().size();
  return Value::boolean(common.as<Table>().size() == wanted);
}

Value set_remove(Call& call) {
  const auto [item] = call.unpack({"item"});
  if (!changing<Table>(call).remove(item) && call.name == "remove") refuse_absent(call, item);
  return Value::none();
}

}  // namespace

void extend_list(const Value& list, const Value& iterable) {
  std::vector<Value> items = elements_of(iterable);
  check_mutable(list);
  for (Value& item : items) list.as<List>().append(std::move(item));
}

Value copy_table(const Value& table) {
  Value copy = make_table(table.kind());
  update_table(Operator::bit_or, copy, table);
  return copy;
}

void update_table(Operator op, const Value& table, const Value& other) {
  check_mutable(table);
  auto& target = table.as<Table>();
  if (table.is_same(other)) return update_table(op, table, copy_table(other));
  if (op == Operator::bit_and) {
    for (const Value& key : elements_of(table)) {
      if (other.as<Table>().find(key) == nullptr) target.remove(key);
    }
    return;
  }
  other.as<Table>().each([&](const Value& key, const Value& value) {
    const bool removed = op != Operator::bit_or && target.remove(key);
    if (op != Operator::minus && !removed) target.put(key, value);
  });
}

void fill_dict(const Value& dict, Call& call) {
  const auto named = std::exchange(call.arguments.named, {});
  const auto [pairs] = call.unpack({"pairs?"});
  check_mutable(dict);
  if (pairs.is(Kind::dict)) {
    update_table(Operator::bit_or, dict, pairs);
  } else if (call.name == "update" ? pairs.is_given() : static_cast<bool>(pairs)) {
    for (const Value& pair : elements_of(pairs)) {
      const std::vector<Value> parts = elements_of(pair);
      if (parts.size() != 2) refuse_value(brief(pair) + " is not a pair");
      dict.as<Table>().put(parts[0], parts[1]);
    }
  }
  const Value seen = make_table(Kind::set);
  for (const auto& [name, value] : named) {
    const Value key = Value::string(name);
    if (!seen.as<Table>().put(key))
      throw Error(ErrorCode::bad_arguments, format_text("{} is given twice", brief(key)));
    dict.as<Table>().put(key, value);
  }
}

Value set_of(const Value& iterable) {
  Value set = make_table(Kind::set);
  Iteration iteration(iterable);
  while (const Value item = iteration.next()) set.as<Table>().put(item);
  return set;
}

std::span<const NamedCode> list_methods() {
  static constexpr NamedCode methods[] = {
      {"append",
       [](Call& call) {
         changing<List>(call).append(call.unpack({"item"})[0]);
         return Value::none();
       }},
      {"clear", clear},
      {"extend",
       [](Call& call) {
         extend_list(call.receiver, call.unpack({"iterable"})[0]);
         return Value::none();
       }},
      {"index",
       [](Call& call) {
         const auto [item, start, end] = call.unpack({"item", "start?", "end?"});
         return Value::count(position_in_list(call, item, start, end));
       }},
      {"insert", list_insert},
      {"pop",
       [](Call& call) {
         const auto [index] = call.unpack({"index?"});
         return take_from_list(
             call, item_index(index ? index : Value::integer(-1), call.receiver.items().size()));
       }},
      {"remove",
       [](Call& call) {
         take_from_list(call, position_in_list(call, call.unpack({"item"})[0]));
         return Value::none();
       }},
  };
  return methods;
}

std::span<const NamedCode> dict_methods() {
  static constexpr NamedCode methods[] = {
      {"clear", clear},
      {"get",
       [](Call& call) {
         const auto [key, otherwise] = call.unpack({"key", "default?"});
         const Value* found = call.receiver.as<Table>().find(key);
         return found != nullptr ? *found : otherwise ? otherwise : Value::none();
       }},
      {"items", dict_view},
      {"keys", dict_view},
      {"values", dict_view},
      {"pop",
       [](Call& call) {
         const auto [key, otherwise] = call.unpack({"key", "default?"});
         const Value removed = changing<Table>(call).remove(key);
         if (!removed && !otherwise) refuse_absent(call, key);
         return removed ? removed : otherwise;
       }},
      {"popitem", pop_first},
      {"setdefault",
       [](Call& call) {
         const auto [key, otherwise] = call.unpack({"key", "default?"});
         if (call.receiver.as<Table>().find(key) == nullptr)
           changing<Table>(call).put(key, otherwise ? otherwise : Value::none());
         return get_item(call.receiver, key);
       }},
      {"update",
       [](Call& call) {
         fill_dict(call.receiver, call);
         return Value::none();
       }},
  };
  return methods;
}

std::span<const NamedCode> set_methods() {
  static constexpr NamedCode methods[] = {
      {"add",
       [](Call& call) {
         changing<Table>(call).put(call.unpack({"item"})[0]);
         return Value::none();
       }},
      {"clear", clear},
      {"pop", pop_first},
      {"discard", set_remove},
      {"remove", set_remove},
      {"isdisjoint", relate_sets},
      {"issubset", relate_sets},
      {"issuperset", relate_sets},
      {"union", combine_sets<Operator::bit_or, false>},
      {"update", combine_sets<Operator::bit_or, true>},
      {"intersection", combine_sets<Operator::bit_and, false>},
      {"intersection_update", combine_sets<Operator::bit_and, true>},
      {"difference", combine_sets<Operator::minus, false>},
      {"difference_update", combine_sets<Operator::minus, true>},
      {"symmetric_difference", combine_sets<Operator::bit_xor, false>},
      {"symmetric_difference_update", combine_sets<Operator::bit_xor, true>},
  };
  return methods;
}

}  // namespace vaultc::eval
