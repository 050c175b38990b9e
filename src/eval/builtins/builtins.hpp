#pragma once

// The functions and methods of the Starlark specification.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "eval/call.hpp"

namespace vaultc::eval {

struct NamedCode {
  std::string_view name;
  Value (*code)(Call&);
};

// In functions.cpp. Unset if the language has no such name.
Value universal(std::string_view name);
std::vector<std::string_view> universal_names();

// In attributes.cpp. `find_attribute` gives an unset value where `require_attribute` throws.
Value find_attribute(const Value& value, const std::string& name);
Value require_attribute(const Value& value, const std::string& name);
std::vector<std::string_view> attribute_names(const Value& value);

// In strings.cpp.
std::span<const NamedCode> string_methods();
std::span<const NamedCode> bytes_methods();
// `text.find(part)`, with its cost counted.
std::size_t find_text(std::string_view text, std::string_view part);

// In formatting.cpp.
std::string interpolate(std::string_view pattern, const Value& operand);
Value format_method(Call& call);

// In collections.cpp.
std::span<const NamedCode> list_methods();
std::span<const NamedCode> dict_methods();
std::span<const NamedCode> set_methods();
void extend_list(const Value& list, const Value& iterable);
Value copy_table(const Value& table);
// `table OP= other`, for `|`, `&`, `^` and `-`.
void update_table(ast::Operator op, const Value& table, const Value& other);
// Adds the arguments of `dict()` or `update()`.
void fill_dict(const Value& dict, Call& call);
Value set_of(const Value& iterable);

}  // namespace vaultc::eval
