#include "eval/numbers.hpp"

#include <tommath.h>

#include <array>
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

void succeed(mp_err result) {
  if (result != MP_OKAY)
    throw Error(ErrorCode::limit,
                std::string("integer arithmetic failed: ") + mp_error_to_string(result));
}

[[noreturn]] void refuse_size() {
  throw Error(ErrorCode::limit,
              format_text("an integer may have at most {} bits", integer_bit_limit));
}

struct Digits {
  explicit Digits(std::int64_t small = 0) { succeed(mp_init_i64(&number, small)); }
  Digits(const Digits&) = delete;
  Digits& operator=(const Digits&) = delete;
  ~Digits() { mp_clear(&number); }

  mp_int number;
};

struct BigInteger final : Object {
  Digits digits;
};

// Any integer, as libtommath takes it.
class Wide {
 public:
  explicit Wide(const Value& value)
      : own_(value.is(Kind::integer) ? value.small() : 0),
        number_(value.is(Kind::integer) ? &own_.number : &value.as<BigInteger>().digits.number) {}

  const mp_int* get() const { return number_; }
  std::size_t words() const { return static_cast<std::size_t>(number_->used); }

 private:
  Digits own_;
  const mp_int* number_;
};

Value narrow(Digits& result) {
  const auto bits = static_cast<std::size_t>(mp_count_bits(&result.number));
  if (bits > integer_bit_limit) refuse_size();
  if (bits <= 64) {
    const std::int64_t small = mp_get_i64(&result.number);
    const Digits exact(small);
    if (mp_cmp(&result.number, &exact.number) == MP_EQ) return Value::integer(small);
  }
  Value value = Value::make<BigInteger>(Kind::big_integer);
  mp_exch(&value.as<BigInteger>().digits.number, &result.number);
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

void shift(Operator op, const Wide& a, std::int64_t count, mp_int* result) {
  if (count < 0) refuse_value("a shift count cannot be negative");
  const int bits = static_cast<int>(std::min<std::int64_t>(count, integer_bit_limit + 1));
  spend(static_cast<std::size_t>(bits) / 256);
  succeed(op == Operator::shift_left ? mp_mul_2d(a.get(), bits, result)
                                     : mp_signed_rsh(a.get(), bits, result));
}

Value big_arithmetic(Operator op, const Value& left, const Value& right) {
  const Wide a(left);
  const Wide b(right);
  const bool divides = op == Operator::floor_divide || op == Operator::remainder;
  const std::size_t words = a.words() + b.words();
  spend(16 + (divides                 ? a.words() * (words + 16)
              : op == Operator::times ? a.words() * b.words()
                                      : words) /
                 4);
  Digits result;
  mp_int* out = &result.number;
  switch (op) {
    case Operator::plus: succeed(mp_add(a.get(), b.get(), out)); break;
    case Operator::minus: succeed(mp_sub(a.get(), b.get(), out)); break;
    case Operator::times: succeed(mp_mul(a.get(), b.get(), out)); break;
    case Operator::bit_and: succeed(mp_and(a.get(), b.get(), out)); break;
    case Operator::bit_or: succeed(mp_or(a.get(), b.get(), out)); break;
    case Operator::bit_xor: succeed(mp_xor(a.get(), b.get(), out)); break;
    case Operator::shift_left:
    case Operator::shift_right: shift(op, a, expect_int(right, "shift"), out); break;
    case Operator::remainder: succeed(mp_mod(a.get(), b.get(), out)); break;
    case Operator::floor_divide:
      succeed(mp_mod(a.get(), b.get(), out));
      succeed(mp_sub(a.get(), out, out));
      succeed(mp_div(out, b.get(), out, nullptr));
      break;
    default: return {};
  }
  return narrow(result);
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
    const Wide left(a);
    spend(4 + left.words() / 16);
    return mp_cmp(left.get(), Wide(b).get());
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
  Digits result;
  succeed(mp_set_double(&result.number, number));
  return narrow(result);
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
  const auto is_valid = [&](char c) {
    return (is_digit(c) ? c - '0' : is_letter(c) ? (c | 0x20) - 'a' + 10 : base) < base;
  };
  if (text.empty() || !std::ranges::all_of(text, is_valid)) refuse();
  if (const auto small = parse_number<std::int64_t>(text, base))
    return Value::integer(negative ? -*small : *small);
  spend(text.size() * text.size() / 512);
  Digits result;
  succeed(mp_read_radix(&result.number, ((negative ? "-" : "") + std::string(text)).c_str(), base));
  return narrow(result);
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
  const Wide wide(integer);
  spend(wide.words() * (wide.words() + 16) * 2);
  std::string text(static_cast<std::size_t>(mp_count_bits(wide.get())) + 3, '\0');
  succeed(mp_to_radix(wide.get(), text.data(), text.size(), nullptr, base));
  return ascii_lower(text.c_str());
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
