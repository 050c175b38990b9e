#include "eval/call.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

std::string_view plain_name(std::string_view parameter) {
  return parameter.substr(0, parameter.size() - (parameter.ends_with('?') ? 1 : 0));
}

Error unknown_argument(const Span& span, std::string_view function, std::string_view name,
                       std::span<const std::string_view> known) {
  std::string fix = suggest(name, known);
  if (fix.empty() && !known.empty())
    fix = "it takes " + join(std::vector<std::string>(known.begin(), known.end()), ", ");
  return {span, ErrorCode::unknown_argument,
          format_text("{}() has no argument `{}`", function, shorten(name)), std::move(fix)};
}

Error repeated_argument(std::string_view function, std::string_view name) {
  return {ErrorCode::bad_arguments,
          format_text("{}() is given `{}` twice", function, shorten(name))};
}

Error missing_argument(std::string_view function, std::string_view name) {
  return {ErrorCode::bad_arguments, format_text("{}() needs the argument `{}`", function, name)};
}

Error excess_arguments(std::string_view function, std::size_t most, std::size_t given) {
  return {ErrorCode::bad_arguments,
          format_text("{}() takes at most {} positional arguments, but is given {}", function, most,
                      given)};
}

}  // namespace

void Call::unpack_into(std::span<const std::string_view> parameters, std::size_t named_from,
                       std::span<Value> values) {
  if (arguments.positional.size() > named_from)
    throw excess_arguments(name, named_from, arguments.positional.size());
  std::ranges::move(arguments.positional, values.begin());
  for (auto& [key, value] : arguments.named) {
    const auto found = std::ranges::find(parameters, key, plain_name);
    if (found == parameters.end()) {
      std::vector<std::string_view> known(parameters.size());
      std::ranges::transform(parameters, known.begin(), plain_name);
      throw unknown_argument(span_of(key, parameters.size()), name, key, known);
    }
    if (std::exchange(values[found - parameters.begin()], std::move(value)))
      throw repeated_argument(name, key);
  }
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (!values[at] && !parameters[at].ends_with('?')) throw missing_argument(name, parameters[at]);
  }
}

Value Call::take_named(std::string_view parameter) {
  const auto found =
      std::ranges::find(arguments.named, parameter, [](const auto& pair) { return pair.first; });
  if (found == arguments.named.end()) return {};
  Value value = std::move(found->second);
  arguments.named.erase(found);
  return value;
}

void Call::refuse_other_named() const {
  if (!arguments.named.empty()) throw unknown_argument({}, name, arguments.named[0].first, {});
}

Span Call::span_of(std::string_view parameter, std::size_t position) const {
  if (syntax == nullptr) return {};
  using Shape = ast::Expression::Kind;
  for (std::size_t at = 1; at < syntax->operands.size(); ++at) {
    const ast::Expression& argument = syntax->operands[at];
    if (argument.kind == Shape::named ? argument.text == parameter : at == position + 1)
      return argument.span;
  }
  return syntax->span;
}

void Closure::each_part(const std::function<void(Value&)>& visit) {
  for (std::vector<Value>* values : {&defaults, &annotations, &cells}) {
    for (Value& value : *values) visit(value);
  }
}

std::vector<Value> bind_parameters(const Closure& function, Arguments arguments) {
  using Role = ast::Parameter::Kind;
  const std::vector<ast::Parameter>& parameters = function.code->parameters;
  const std::string& name = function.code->name;
  spend((function.code->local_count + parameters.size() * arguments.named.size()) / 4);
  std::vector<Value> locals(function.code->local_count);
  auto next = arguments.positional.begin();
  Table* extra_named = nullptr;
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (parameters[at].kind == Role::ordinary && next != arguments.positional.end())
      locals[at] = std::move(*next++);
    if (parameters[at].kind == Role::extra)
      locals[at] = Value::tuple(
          {std::exchange(next, arguments.positional.end()), arguments.positional.end()});
    if (parameters[at].kind == Role::extra_named)
      extra_named = &(locals[at] = make_table(Kind::dict)).as<Table>();
  }
  if (next != arguments.positional.end())
    throw excess_arguments(name, next - arguments.positional.begin(), arguments.positional.size());

  for (auto& [key, value] : arguments.named) {
    const auto found = std::ranges::find(parameters, key, &ast::Parameter::name);
    if (found != parameters.end() && found->kind < Role::extra) {
      if (std::exchange(locals[found - parameters.begin()], std::move(value)))
        throw repeated_argument(name, key);
    } else if (extra_named == nullptr) {
      std::vector<std::string_view> known(parameters.size());
      std::ranges::transform(parameters, known.begin(), &ast::Parameter::name);
      throw unknown_argument({}, name, key, known);
    } else if (!extra_named->put(Value::string(key), std::move(value))) {
      throw repeated_argument(name, key);
    }
  }
  for (std::size_t at = 0; at < parameters.size(); ++at) {
    if (!locals[at]) locals[at] = function.defaults[at];
    if (!locals[at]) throw missing_argument(name, parameters[at].name);
  }
  return locals;
}

}  // namespace vaultc::eval
