#include "eval/numbers.hpp"

#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::eval {
namespace {

using ast::Operator;
using Wide = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                           boost::multiprecision::et_off>;

[[noreturn]] void refuse_size() {
  throw Error(ErrorCode::limit,
              format_text("an integer may have at most {} bits", integer_bit_limit));
}

struct BigInteger final : Object {
  Wide number;
};

Wide widen(const Value& integer) {
  return integer.is(Kind::integer) ? Wide(integer.small()) : integer.as<BigInteger>().number;
}

std::size_t bits_in(const Wide& number) { return number.is_zero() ? 0 : msb(abs(number)) + 1; }

// The unit in which work on an integer is charged to the program.
std::size_t words_in(const Wide& number) { return number.backend().size(); }

Value narrow(Wide number) {
  using Limits = std::numeric_limits<std::int64_t>;
  if (number >= Limits::min() && number <= Limits::max())
    return Value::integer(number.convert_to<std::int64_t>());
  const std::size_t bits = bits_in(number);
  if (bits > integer_bit_limit) refuse_size();
  Value value = Value::make<BigInteger>(Kind::big_integer);
  value.as<BigInteger>().number = std::move(number);
  value.object().weigh(512 + bits / 4);
  return value;
}

// Unset where the result does not fit.
Value small_arithmetic(Operator op, std::int64_t a, std::int64_t b) {
  std::int64_t result = 0;
  switch (op) {
    case Operator::plus:
      return __builtin_add_overflow(a, b, &result) ? Value{} : Value::integer(result);
    case Operator::minus:
      return __builtin_sub_overflow(a, b, &result) ? Value{} : Value::integer(result);
    case Operator::times:
      return __builtin_mul_overflow(a, b, &result) ? Value{} : Value::integer(result);
    case Operator::bit_and: return Value::integer(a & b);
    case Operator::bit_or: return Value::integer(a | b);
    case Operator::bit_xor: return Value::integer(a ^ b);
    case Operator::floor_divide:
      return b > 0 ? Value::integer(a / b - (a % b < 0 ? 1 : 0)) : Value{};
    case Operator::remainder: return b > 0 ? Value::integer(a % b + (a % b < 0 ? b : 0)) : Value{};
    default: return {};
  }
}

Wide shifted(Operator op, const Wide& number, std::int64_t count) {
  if (count < 0) refuse_value("a shift count cannot be negative");
  const auto bits = static_cast<unsigned>(std::min<std::int64_t>(count, integer_bit_limit + 1));
  spend(bits / 256);
  if (op == Operator::shift_left) return number << bits;
  // Spelled out, so that it rounds down in every version of Boost.
  return number < 0 ? -((-number - 1) >> bits) - 1 : number >> bits;
}

// Starlark's has the sign of the divisor.
Wide floored_remainder(const Wide& a, const Wide& b) {
  const Wide rest = a % b;
  return rest.sign() * b.sign() < 0 ? rest + b : rest;
}

Value big_arithmetic(Operator op, const Value& left, const Value& right) {
  const Wide a = widen(left);
  const Wide b = widen(right);
  const bool divides = op == Operator::floor_divide || op == Operator::remainder;
  const std::size_t words = words_in(a) + words_in(b);
  spend(16 + (divides                 ? words_in(a) * (words + 16)
              : op == Operator::times ? words_in(a) * words_in(b)
                                      : words) /
                 4);
  switch (op) {
    case Operator::plus: return narrow(a + b);
    case Operator::minus: return narrow(a - b);
    case Operator::times: return narrow(a * b);
    case Operator::bit_and: return narrow(a & b);
    case Operator::bit_or: return narrow(a | b);
    case Operator::bit_xor: return narrow(a ^ b);
    case Operator::shift_left:
    case Operator::shift_right: return narrow(shifted(op, a, expect_int(right, "shift")));
    case Operator::remainder: return narrow(floored_remainder(a, b));
    case Operator::floor_divide: return narrow((a - floored_remainder(a, b)) / b);
    default: return {};
  }
}

Value float_arithmetic(Operator op, double a, double b) {
  switch (op) {
    case Operator::plus: return Value::floating(a + b);
    case Operator::minus: return Value::floating(a - b);
    case Operator::times: return Value::floating(a * b);
    case Operator::divide: return Value::floating(a / b);
    case Operator::floor_divide: return Value::floating(std::floor(a / b));
    case Operator::remainder: {
      const double rest = std::fmod(a, b);
      return Value::floating(rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest);
    }
    default: return {};
  }
}

template <typename Number>
int order(Number a, Number b) {
  return int{a > b} - int{a < b};
}

}  // namespace

Value arithmetic(Operator op, const Value& a, const Value& b) {
  if (op >= Operator::divide && op <= Operator::remainder && !truth(b))
    refuse_value("division by zero");
  if (op == Operator::divide || !a.is_integer() || !b.is_integer())
    return float_arithmetic(op, to_float(a), to_float(b));
  if (a.is(Kind::integer) && b.is(Kind::integer)) {
    if (Value result = small_arithmetic(op, a.small(), b.small())) return result;
  }
  return big_arithmetic(op, a, b);
}

int compare_numbers(const Value& a, const Value& b) {
  if (a.is(Kind::integer) && b.is(Kind::integer)) return order(a.small(), b.small());
  if (a.is_integer() && b.is_integer()) {
    const Wide left = widen(a);
    const Wide right = widen(b);
    spend(4 + (words_in(left) + words_in(right)) / 32);
    return order(left.compare(right), 0);
  }
  if (a.is_integer()) return -compare_numbers(b, a);
  const double x = a.real();
  if (b.is(Kind::floating))
    return std::isnan(x) || std::isnan(b.real()) ? order(std::isnan(x), std::isnan(b.real()))
                                                 : order(x, b.real());
  if (!std::isfinite(x)) return x < 0 ? -1 : 1;
  const int whole = compare_numbers(truncate(x), b);
  return whole != 0 ? whole : order(x, std::trunc(x));
}

std::uint64_t hash_number(const Value& number) {
  if (number.is(Kind::integer)) return static_cast<std::uint64_t>(number.small());
  if (number.is(Kind::big_integer))
    return static_cast<std::uint64_t>(
        arithmetic(Operator::remainder, number, Value::integer(1'000'000'007)).small());
  const double x = number.real();
  if (std::isnan(x)) return 0;
  return std::isfinite(x) && x == std::trunc(x) ? hash_number(truncate(x))
                                                : std::bit_cast<std::uint64_t>(x);
}

double to_float(const Value& number) {
  if (number.is(Kind::floating)) return number.real();
  return number.is(Kind::integer) ? static_cast<double>(number.small())
                                  : parse_float(integer_text(number));
}

Value truncate(double number) {
  if (!std::isfinite(number)) refuse_value(float_text(number) + " has no integer value");
  if (std::fabs(number) < 0x1p62) return Value::integer(static_cast<std::int64_t>(number));
  return narrow(Wide(number));
}

Value parse_integer(std::string_view text, int base) {
  if (text.size() > integer_bit_limit) refuse_size();
  const auto refuse = [&, original = text] {
    refuse_value(
        format_text("{} is not an integer{}", shorten(starlark_quote(original), 60),
                    base == 0 ? "; write octal as 0o17" : format_text(" in base {}", base)));
  };
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() > 1 && text[0] == '0') {
    const int marked = (text[1] | 0x20) == 'x'   ? 16
                       : (text[1] | 0x20) == 'o' ? 8
                       : (text[1] | 0x20) == 'b' ? 2
                                                 : 0;
    if (base == 0 && marked == 0 && text.find_first_not_of('0') != std::string_view::npos) refuse();
    if (marked != 0 && (base == 0 || base == marked)) {
      base = marked;
      text.remove_prefix(2);
    }
  }
  if (base == 0) base = 10;
  const auto worth = [&](char c) {
    return is_digit(c) ? c - '0' : is_letter(c) ? (c | 0x20) - 'a' + 10 : base;
  };
  const auto is_valid = [&](char c) { return worth(c) < base; };
  if (text.empty() || !std::ranges::all_of(text, is_valid)) refuse();
  if (const auto small = parse_number<std::int64_t>(text, base))
    return Value::integer(negative ? -*small : *small);
  spend(text.size() * text.size() / 512);
  Wide number;
  for (const char digit : text) {
    number *= base;
    number += worth(digit);
  }
  return narrow(negative ? -number : number);
}

double parse_float(std::string_view text) {
  spend_scanning(text.size());
  // Apple's library lacks `from_chars` for floats. `strtod` takes more forms than Starlark has.
  const std::string digits(text);
  char* end = nullptr;
  errno = 0;
  const double number = std::strtod(digits.c_str(), &end);
  if (digits.empty() || end != digits.data() + digits.size() ||
      digits.find_first_of("xX( \t\n\v\f\r") != std::string::npos)
    refuse_value(shorten(starlark_quote(text), 60) + " is not a float");
  if (errno == ERANGE && std::isinf(number))
    refuse_value(shorten(starlark_quote(text), 60) + " is beyond the range of a float");
  return number;
}

std::string integer_text(const Value& integer, int base) {
  if (integer.is(Kind::integer) && base == 10) return std::to_string(integer.small());
  const Wide number = widen(integer);
  spend(words_in(number) * (words_in(number) + 16) * 2);
  const auto style = base == 8 ? std::ios::oct : base == 16 ? std::ios::hex : std::ios::dec;
  return (number < 0 ? "-" : "") + ascii_lower(abs(number).str(0, style));
}

std::string float_text(double number) {
  if (!std::isfinite(number)) return std::isnan(number) ? "nan" : number > 0 ? "+inf" : "-inf";
  std::array<char, 32> digits{};
  const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                                      number, std::chars_format::general)
                                            .ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace vaultc::eval
