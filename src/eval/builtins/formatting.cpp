#include <cmath>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/numbers.hpp"
#include "eval/repr.hpp"

namespace vaultc::eval {
namespace {

std::string convert_number(char conversion, const Value& value) {
  if (!value.is_number()) refuse_type(std::string("%") + conversion, "a number", value);
  switch (conversion) {
    case 'd':
    case 'i':
    case 'o':
    case 'x':
      return integer_text(value.is_integer() ? value : truncate(value.real()), conversion == 'o' ? 8
                                                                               : conversion == 'x'
                                                                                   ? 16
                                                                                   : 10);
    default: break;
  }
  const double number = to_float(value);
  spend(16);
  if (conversion == 'g' || !std::isfinite(number)) return float_text(number);
  return conversion == 'e' ? format_text("{:e}", number) : format_text("{:f}", number);
}

std::string convert(char conversion, const Value& value) {
  if (conversion == 's') return str(value);
  if (conversion == 'r') return repr(value);
  if (!contains(std::string_view("dioxXeEfFgG"), conversion))
    refuse_value("a `%` must be followed by one of s r d i o x X e E f F g G %");
  std::string text = convert_number(static_cast<char>(conversion | 0x20), value);
  if (conversion <= 'Z')
    std::ranges::transform(text, text.begin(),
                           [](char c) { return static_cast<char>(is_letter(c) ? c & ~0x20 : c); });
  return text;
}

// Finds the argument for each `{...}` of one call of `format`.
class Fields {
 public:
  explicit Fields(const Arguments& arguments) : arguments_(arguments) {}

  std::string fill(std::string_view field) {
    const bool quoted = field.ends_with("!r");
    if (quoted || field.ends_with("!s")) field.remove_suffix(2);
    if (field.find_first_of("{.[,:!") != std::string_view::npos)
      refuse_value("a field holds only a name or a number, and !r or !s");
    const Value& value = find(field);
    return quoted ? repr(value) : str(value);
  }

 private:
  const Value& find(std::string_view name) {
    if (!std::ranges::all_of(name, is_digit)) {
      spend(arguments_.named.size());
      for (const auto& [key, value] : arguments_.named) {
        if (key == name) return value;
      }
      refuse_value(format_text("format() is given no argument `{}`", shorten(name)));
    }
    (name.empty() ? automatic_ : numbered_) = true;
    if (automatic_ && numbered_) refuse_value("`{}` and `{0}` cannot be mixed");
    const std::size_t index =
        name.empty() ? next_++ : parse_number<std::size_t>(name).value_or(SIZE_MAX);
    if (index >= arguments_.positional.size()) refuse_value("format() is given too few arguments");
    return arguments_.positional[index];
  }

  const Arguments& arguments_;
  std::size_t next_ = 0;
  bool automatic_ = false;
  bool numbered_ = false;
};

}  // namespace

std::string interpolate(std::string_view pattern, const Value& operand) {
  std::span<const Value> values =
      operand.is(Kind::tuple) ? std::span<const Value>(operand.items()) : std::span(&operand, 1);
  spend_scanning(pattern.size());
  std::string out;
  for (std::size_t at = 0; (at = pattern.find('%')) != std::string_view::npos;
       pattern.remove_prefix(at + 2)) {
    append_text(out, pattern.substr(0, at));
    if (at + 1 == pattern.size()) refuse_value("the format ends in a lone `%`");
    if (pattern[at + 1] == '%') {
      out += '%';
      continue;
    }
    if (values.empty()) refuse_value("the format is given too few arguments");
    append_text(out, convert(pattern[at + 1], values[0]));
    values = values.subspan(1);
  }
  if (!values.empty()) refuse_value("the format is given too many arguments");
  return out.append(pattern);
}

Value format_method(Call& call) {
  std::string_view rest = call.receiver.text();
  spend_scanning(rest.size());
  Fields fields(call.arguments);
  std::string out;
  for (std::size_t at = 0; (at = rest.find_first_of("{}")) != std::string_view::npos;) {
    append_text(out, rest.substr(0, at));
    rest.remove_prefix(at);
    const bool doubled = rest.size() > 1 && rest[1] == rest[0];
    const std::size_t close = doubled ? 1 : rest.find('}');
    if (close == 0 || close == std::string_view::npos)
      refuse_value("a brace is unmatched; write it twice for a literal one");
    append_text(out, doubled ? std::string(1, rest[0]) : fields.fill(rest.substr(1, close - 1)));
    rest.remove_prefix(close + 1);
  }
  return Value::string(out.append(rest));
}

}  // namespace vaultc::eval
