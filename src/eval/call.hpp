#pragma once

// Functions as values, and the one routine that unpacks a builtin's arguments.

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "ast/ast.hpp"
#include "eval/value.hpp"

namespace vaultc::eval {

class Interpreter;
class Module;

struct Arguments {
  std::vector<Value> positional;
  std::vector<std::pair<std::string, Value>> named;
};

struct Call {
  Interpreter& interpreter;
  std::string_view name;
  const Value& receiver;  // of a method
  Arguments& arguments;
  const ast::Expression* syntax = nullptr;  // null where a builtin made the call

  // The arguments in the order of `parameters`. A name that ends in `?` is optional, and is left
  // unset if it is not given. Those from index `named_from` on cannot be given by position.
  template <std::size_t count>
  std::array<Value, count> unpack(const std::string_view (&parameters)[count],
                                  std::size_t named_from = count) {
    std::array<Value, count> values;
    unpack_into(parameters, named_from, values);
    return values;
  }
  void take_nothing() { unpack_into({}, 0, {}); }
  // Takes out a named argument, for builtins with any number of positional ones.
  Value take_named(std::string_view parameter);
  void refuse_other_named() const;

  // Where the argument for `parameter`, which is at `position`, is written; else the whole call.
  Span span_of(std::string_view parameter, std::size_t position) const;

 private:
  void unpack_into(std::span<const std::string_view> parameters, std::size_t named_from,
                   std::span<Value> values);
};

using BuiltinCode = std::function<Value(Call&)>;

struct Builtin final : Object {
  Builtin(std::string_view its_name, BuiltinCode its_code, Value its_receiver)
      : name(its_name), code(std::move(its_code)), receiver(std::move(its_receiver)) {}

  std::string_view name;
  BuiltinCode code;
  Value receiver;

  void each_part(const std::function<void(Value&)>& visit) override { visit(receiver); }
};

inline Value make_builtin(std::string_view name, BuiltinCode code, Value receiver = {}) {
  return Value::make<Builtin>(Kind::builtin, name, std::move(code), std::move(receiver));
}

struct Closure final : Object {
  std::shared_ptr<const ast::Function> code;
  Module* module = nullptr;
  std::vector<Value> defaults;     // for each parameter
  std::vector<Value> annotations;  // for each parameter, then for the result
  std::vector<Value> cells;

  void each_part(const std::function<void(Value&)>& visit) override;
};

// The first local variables of a call of `function`.
std::vector<Value> bind_parameters(const Closure& function, Arguments arguments);

}  // namespace vaultc::eval
