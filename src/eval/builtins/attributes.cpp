#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

std::span<const NamedCode> methods_of(const Value& value) {
  switch (value.kind()) {
    case Kind::string: return string_methods();
    case Kind::bytes: return bytes_methods();
    case Kind::list: return list_methods();
    case Kind::dict: return dict_methods();
    case Kind::set: return set_methods();
    default: return {};
  }
}

}  // namespace

Value find_attribute(const Value& value, const std::string& name) {
  if (value.is(Kind::structure)) {
    const Value* field = value.as<Table>().find(Value::string(name));
    return field == nullptr ? Value{} : *field;
  }
  spend(2);
  for (const NamedCode& method : methods_of(value)) {
    if (method.name == name) return make_builtin(method.name, method.code, value);
  }
  return {};
}

Value require_attribute(const Value& value, const std::string& name) {
  if (Value found = find_attribute(value, name)) return found;
  throw Error(ErrorCode::unknown_attribute,
              format_text("a {} has no field or method `{}`", type_name(value), shorten(name)),
              suggest(name, attribute_names(value)));
}

std::vector<std::string_view> attribute_names(const Value& value) {
  std::vector<std::string_view> names;
  for (const NamedCode& method : methods_of(value)) names.push_back(method.name);
  if (value.is(Kind::structure))
    value.as<Table>().each([&](const Value& name, const Value&) { names.push_back(name.text()); });
  spend(names.size() * 4);
  std::ranges::sort(names);
  return names;
}

}  // namespace vaultc::eval
