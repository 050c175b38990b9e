#include "eval/annotations.hpp"

#include "base/text.hpp"
#include "eval/call.hpp"
#include "eval/repr.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

// A type is held as a list: a builtin and its parameters, or None and the alternatives.
std::span<const Value> parts_of(const Value& type) { return std::span(type.items()).subspan(1); }

bool is_type(const Value& value) {
  return value.is(Kind::none) || value.is(Kind::type) ||
         (value.is(Kind::builtin) &&
          is_listed("bool bytes dict float int list range set str struct tuple type",
                    value.as<Builtin>().name));
}

bool conforms(const Value& value, const Value& type);

bool conforms_in_order(std::span<const Value> items, std::span<const Value> types) {
  if (types.size() == 2 && types[1].is(Kind::ellipsis)) {
    return std::ranges::all_of(items, [&](const Value& item) { return conforms(item, types[0]); });
  }
  return std::ranges::equal(items, types, conforms);
}

bool conforms(const Value& value, const Value& type) {
  const Deeper level;
  if (type.is(Kind::tuple))
    return value.is(Kind::tuple) && conforms_in_order(value.items(), type.items());
  if (!is_type(type)) refuse_type("an annotation", "a type", type);
  if (type.is(Kind::none)) return value.is(Kind::none);
  if (type.is(Kind::builtin)) {
    const std::string_view name = type.as<Builtin>().name;
    return name == "type"    ? is_type(value)
           : name == "float" ? value.is_number()
                             : type_name(value) == (name == "str" ? "string" : name);
  }
  const std::span<const Value> parts = parts_of(type);
  if (type.items()[0].is(Kind::none))
    return std::ranges::any_of(parts, [&](const Value& part) { return conforms(value, part); });
  if (!conforms(value, type.items()[0])) return false;
  if (value.is(Kind::tuple)) return conforms_in_order(value.items(), parts);
  if (value.is(Kind::list))
    return std::ranges::all_of(value.items(),
                               [&](const Value& item) { return conforms(item, parts[0]); });
  bool all = true;
  value.as<Table>().each([&](const Value& key, const Value& held) {
    all = all && conforms(key, parts[0]) && (value.is(Kind::set) || conforms(held, parts.back()));
  });
  return all;
}

}  // namespace

Value parameterised_type(const Value& base, const Value& parameters) {
  if (!base.is(Kind::builtin) || !is_listed("dict list set tuple", base.as<Builtin>().name))
    return {};
  std::vector<Value> parts = parameters.is(Kind::tuple) && truth(parameters)
                                 ? parameters.items()
                                 : std::vector{parameters};
  parts.insert(parts.begin(), base);
  return Value::list(std::move(parts), Kind::type);
}

Value union_type(const Value& a, const Value& b) {
  return is_type(a) && is_type(b) ? Value::list({Value::none(), a, b}, Kind::type) : Value{};
}

std::string annotation_text(const Value& annotation) {
  const Deeper level;
  if (annotation.is(Kind::builtin)) return std::string(annotation.as<Builtin>().name);
  if (!annotation.is(Kind::type)) return brief(annotation);
  std::vector<std::string> parts;
  for (const Value& part : parts_of(annotation)) parts.push_back(shorten(annotation_text(part)));
  const Value& base = annotation.items()[0];
  spend(parts.size() * 8);
  return base.is(Kind::none) ? join(parts, " | ")
                             : annotation_text(base) + "[" + join(parts, ", ") + "]";
}

void check_annotation(const Value& annotation, const Value& value, std::string_view what) {
  if (!conforms(value, annotation)) refuse_type(what, annotation_text(annotation), value);
}

void check_parameters(const Closure& function, std::span<const Value> locals) {
  for (std::size_t at = 0; at < function.code->parameters.size(); ++at) {
    if (!function.annotations[at]) continue;
    const ast::Parameter& parameter = function.code->parameters[at];
    const auto check = [&](const Value& value) {
      check_annotation(function.annotations[at], value, parameter.name);
    };
    if (parameter.kind == ast::Parameter::Kind::extra) {
      std::ranges::for_each(locals[at].items(), check);
    } else if (parameter.kind == ast::Parameter::Kind::extra_named) {
      locals[at].as<Table>().each([&](const Value&, const Value& value) { check(value); });
    } else {
      check(locals[at]);
    }
  }
}

}  // namespace vaultc::eval
