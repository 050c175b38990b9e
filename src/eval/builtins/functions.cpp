#include <numeric>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/compare.hpp"
#include "eval/indexing.hpp"
#include "eval/interpreter.hpp"
#include "eval/iteration.hpp"
#include "eval/numbers.hpp"
#include "eval/operators.hpp"
#include "eval/repr.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

Value only_argument(Call& call) {
  call.refuse_other_named();
  return call.unpack({"x"})[0];
}

Value absolute(Call& call) {
  const Value number = only_argument(call);
  if (!number.is_number()) refuse_type("abs", "a number", number);
  return compare_numbers(number, Value::integer(0)) < 0 ? apply_unary(ast::Operator::minus, number)
                                                        : number;
}

template <bool decisive>
Value any_is(Call& call) {
  Iteration items(only_argument(call));
  while (const Value item = items.next()) {
    if (truth(item) == decisive) return Value::boolean(decisive);
  }
  return Value::boolean(!decisive);
}

Value to_bytes(Call& call) {
  const Value source = only_argument(call);
  if (source.is_text()) return Value::string(source.text(), Kind::bytes);
  std::string bytes;
  for (const Value& item : elements_of(source)) {
    const std::int64_t byte = expect_int(item, "bytes");
    if (byte < 0 || byte > 255) refuse_value("a byte is from 0 to 255");
    bytes += static_cast<char>(byte);
  }
  return Value::string(std::move(bytes), Kind::bytes);
}

Value character(Call& call) {
  const std::int64_t code = expect_int(only_argument(call), "chr");
  if (code < 0 || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
    refuse_value(format_text("{} is not a character's code", code));
  std::string text;
  append_character(text, static_cast<char32_t>(code));
  return Value::string(std::move(text));
}

Value ordinal(Call& call) {
  const Value text = only_argument(call);
  if (!text.is_text() || length_of(text) != 1) refuse_type("ord", "one character", text);
  return Value::integer(text.is(Kind::bytes) ? static_cast<unsigned char>(text.text()[0])
                                             : first_character(text.text()).code);
}

template <Kind kind>
Value from_named(Call& call) {
  if (kind == Kind::structure && !call.arguments.positional.empty())
    throw Error(ErrorCode::bad_arguments, "struct() takes only named arguments");
  Value table = make_table(kind);
  fill_dict(table, call);
  return table;
}

template <Kind kind>
Value from_iterable(Call& call) {
  call.refuse_other_named();
  const auto [source] = call.unpack({"iterable?"});
  if (kind == Kind::set) return source ? set_of(source) : make_table(kind);
  return Value::list(source ? elements_of(source) : std::vector<Value>{}, kind);
}

Value directory(Call& call) {
  const Value subject = only_argument(call);
  std::vector<Value> names;
  for (std::string_view name : attribute_names(subject))
    names.push_back(Value::string(std::string(name)));
  return Value::list(std::move(names));
}

Value enumerate(Call& call) {
  auto [source, index] = call.unpack({"iterable", "start?"});
  if (!index) index = Value::integer(0);
  expect_int(index, "start");
  Value pairs = Value::list(elements_of(source));
  for (Value& item : pairs.items()) {
    item = Value::tuple({index, item});
    index = arithmetic(ast::Operator::plus, index, Value::integer(1));
  }
  return pairs;
}

std::string spaced_arguments(Call& call) {
  const Value given = call.take_named("sep");
  call.refuse_other_named();
  std::string out;
  std::string_view separator;
  for (const Value& item : call.arguments.positional) {
    append_text(
        out, std::exchange(separator, given ? std::string_view(expect_string(given, "sep")) : " "));
    append_text(out, str(item));
  }
  return out;
}

Value print(Call& call) {
  const std::string line = spaced_arguments(call);
  spend(100 + line.size());
  call.interpreter.hooks().print(line);
  return Value::none();
}

Value floating(Call& call) {
  const auto [source] = call.unpack({"x?"});
  if (!source || source.is(Kind::boolean)) return Value::floating(truth(source) ? 1 : 0);
  return Value::floating(source.is_number() ? to_float(source)
                                            : parse_float(expect_string(source, "float")));
}

Value integer(Call& call) {
  const auto [source, given_base] = call.unpack({"x?", "base?"});
  if (given_base || source.is(Kind::string)) {
    const std::int64_t base = given_base ? expect_int(given_base, "base") : 10;
    if (base != 0 && (base < 2 || base > 36)) refuse_value("a base is 0, or from 2 to 36");
    return parse_integer(expect_string(source, "int with a base"), static_cast<int>(base));
  }
  if (!source || source.is(Kind::boolean)) return Value::integer(truth(source) ? 1 : 0);
  if (!source.is_number()) refuse_type("int", "a number or a string", source);
  return source.is_integer() ? source : truncate(source.real());
}

// The specification fixes these: Java's hash of the UTF-16 for a string, FNV-1a for bytes.
Value hash(Call& call) {
  const Value source = only_argument(call);
  if (!source.is_text()) refuse_type("hash", "string or bytes", source);
  spend_scanning(source.text().size());
  std::uint32_t sum = source.is(Kind::bytes) ? 2166136261U : 0;
  if (source.is(Kind::bytes)) {
    for (const char byte : source.text())
      sum = (sum ^ static_cast<unsigned char>(byte)) * 16777619U;
    return Value::integer(sum);
  }
  for (std::string_view text = source.text(); !text.empty();
       text.remove_prefix(first_character(text).size)) {
    const char32_t code = first_character(text).code;
    if (code > 0xFFFF) sum = sum * 31 + 0xD7C0 + (code >> 10);
    sum = sum * 31 + (code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return Value::integer(static_cast<std::int32_t>(sum));
}

Value keys_for(Call& call, const Value& items, const Value& key) {
  if (!key.is_given()) return items;
  Value keys = Value::list({});
  for (const Value& item : items.items())
    keys.as<List>().append(call.interpreter.call(key, {.positional = {item}}));
  return keys;
}

template <int sign>
Value extreme(Call& call) {
  const Value key = call.take_named("key");
  call.refuse_other_named();
  const std::vector<Value>& given = call.arguments.positional;
  const Value items = Value::list(given.size() == 1 ? elements_of(given[0]) : given);
  if (!truth(items)) refuse_value(format_text("{}() needs at least one item", call.name));
  const Value keys = keys_for(call, items, key);
  const auto best = std::ranges::max_element(
      keys.items(), [](const Value& a, const Value& b) { return compare(a, b) * sign < 0; });
  return items.items()[best - keys.items().begin()];
}

Value sorted(Call& call) {
  const auto [source, key, reverse] = call.unpack({"iterable", "key?", "reverse?"}, 1);
  const bool descending = reverse && expect_bool(reverse, "reverse");
  const Value items = Value::list(elements_of(source));
  const Value keys = keys_for(call, items, key);
  std::vector<std::uint32_t> order(items.items().size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return compare(keys.items()[descending ? b : a], keys.items()[descending ? a : b]) < 0;
  });
  std::vector<Value> result(order.size());
  std::ranges::transform(order, result.begin(),
                         [&](std::uint32_t at) { return items.items()[at]; });
  return Value::list(std::move(result));
}

Value range(Call& call) {
  call.refuse_other_named();
  const auto [first, second, third] = call.unpack({"stop", "stop?", "step?"});
  const auto bound = [](const Value& value, std::int64_t otherwise) {
    if (value.is(Kind::big_integer)) refuse_value("a range's bounds must fit in 64 bits");
    return value ? expect_int(value, "range") : otherwise;
  };
  if (bound(third, 1) == 0) refuse_value("a range's step cannot be zero");
  return Value::make<Range>(Kind::range, second ? bound(first, 0) : 0,
                            bound(second ? second : first, 0), bound(third, 1));
}

Value zip(Call& call) {
  call.refuse_other_named();
  std::deque<Iteration> sources(call.arguments.positional.begin(), call.arguments.positional.end());
  Value rows = Value::list({});
  while (!sources.empty()) {
    std::vector<Value> row;
    for (Iteration& source : sources) {
      if (!row.emplace_back(source.next())) return rows;
    }
    rows.as<List>().append(Value::tuple(std::move(row)));
  }
  return rows;
}

constexpr NamedCode functions[] = {
    {"abs", absolute},
    {"all", any_is<false>},
    {"any", any_is<true>},
    {"bool", [](Call& call) { return Value::boolean(truth(call.unpack({"x?"})[0])); }},
    {"bytes", to_bytes},
    {"chr", character},
    {"dict", from_named<Kind::dict>},
    {"dir", directory},
    {"enumerate", enumerate},
    {"fail",
     [](Call& call) -> Value {
       throw Error(ErrorCode::failed, shorten(spaced_arguments(call), 1000));
     }},
    {"float", floating},
    {"getattr",
     [](Call& call) {
       const auto [subject, name, otherwise] = call.unpack({"x", "name", "default?"});
       const Value found = find_attribute(subject, expect_string(name, "name"));
       return found ? found : otherwise ? otherwise : require_attribute(subject, name.text());
     }},
    {"hasattr",
     [](Call& call) {
       const auto [subject, name] = call.unpack({"x", "name"});
       return Value::boolean(
           static_cast<bool>(find_attribute(subject, expect_string(name, "name"))));
     }},
    {"hash", hash},
    {"int", integer},
    {"len",
     [](Call& call) {
       const Value subject = only_argument(call);
       const std::optional<std::int64_t> length = length_of(subject);
       if (!length) refuse_type("len", "a value with a length", subject);
       return Value::integer(*length);
     }},
    {"list", from_iterable<Kind::list>},
    {"max", extreme<1>},
    {"min", extreme<-1>},
    {"ord", ordinal},
    {"print", print},
    {"range", range},
    {"repr", [](Call& call) { return Value::string(repr(only_argument(call))); }},
    {"reversed",
     [](Call& call) {
       Value items = Value::list(elements_of(only_argument(call)));
       std::ranges::reverse(items.items());
       return items;
     }},
    {"set", from_iterable<Kind::set>},
    {"sorted", sorted},
    {"str", [](Call& call) { return Value::string(str(only_argument(call))); }},
    {"struct", from_named<Kind::structure>},
    {"tuple", from_iterable<Kind::tuple>},
    {"type", [](Call& call) { return Value::string(std::string(type_name(only_argument(call)))); }},
    {"zip", zip},
};

}  // namespace

Value universal(std::string_view name) {
  if (name == "None") return Value::none();
  if (name == "True" || name == "False") return Value::boolean(name == "True");
  const auto* found = std::ranges::find(functions, name, &NamedCode::name);
  return found == std::end(functions) ? Value{} : make_builtin(found->name, found->code);
}

std::vector<std::string_view> universal_names() {
  std::vector<std::string_view> names = {"None", "True", "False"};
  for (const NamedCode& function : functions) names.push_back(function.name);
  return names;
}

}  // namespace vaultc::eval
