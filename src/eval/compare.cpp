#include "eval/compare.hpp"

#include <algorithm>
#include <cmath>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "eval/call.hpp"
#include "eval/numbers.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

std::size_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U;
  return bits ^ (bits >> 29);
}

bool equal_tables(const Table& a, const Table& b) {
  if (a.size() != b.size()) return false;
  std::size_t position = 0;
  while (const Table::Entry* entry = a.next(position)) {
    const Value* other = b.find(entry->key);
    if (other == nullptr || !equal(entry->value, *other)) return false;
  }
  return true;
}

bool equal_ranges(const Range& a, const Range& b) {
  return a.size == b.size &&
         (a.size == 0 || (a.start == b.start && (a.size == 1 || a.step == b.step)));
}

}  // namespace

bool equal(const Value& a, const Value& b) {
  const Deeper level;
  if (a.is_same(b)) return true;
  if (a.is_number() && b.is_number()) return compare_numbers(a, b) == 0;
  if (a.kind() != b.kind()) return false;
  switch (a.kind()) {
    case Kind::string:
    case Kind::bytes:
      spend_copying(std::min(a.text().size(), b.text().size()));
      return a.text() == b.text();
    case Kind::list:
    case Kind::tuple: return std::ranges::equal(a.items(), b.items(), eval::equal);
    case Kind::dict:
    case Kind::set:
    case Kind::structure: return equal_tables(a.as<Table>(), b.as<Table>());
    case Kind::range: return equal_ranges(a.as<Range>(), b.as<Range>());
    case Kind::builtin:
      return a.as<Builtin>().name == b.as<Builtin>().name && !a.as<Builtin>().receiver &&
             !b.as<Builtin>().receiver;
    case Kind::native: return a.as<Native>().repr() == b.as<Native>().repr();
    default: return false;
  }
}

int compare(const Value& a, const Value& b) {
  const Deeper level;
  if (a.is_number() && b.is_number()) return compare_numbers(a, b);
  if (a.kind() == b.kind() && a.is(Kind::boolean)) return static_cast<int>(a.small() - b.small());
  if (a.kind() == b.kind() && a.is_text()) {
    spend_copying(std::min(a.text().size(), b.text().size()));
    return a.text().compare(b.text());
  }
  if (a.kind() != b.kind() || !a.is_sequence()) {
    throw Error(ErrorCode::bad_type,
                format_text("{} and {} have no order", type_name(a), type_name(b)));
  }
  const auto [left, right] = std::ranges::mismatch(a.items(), b.items(), eval::equal);
  const bool left_ended = left == a.items().end();
  const bool right_ended = right == b.items().end();
  return left_ended || right_ended ? int{right_ended} - int{left_ended} : compare(*left, *right);
}

std::size_t hash_of(const Value& value) {
  const Deeper level;
  std::size_t hash = 1;
  switch (value.kind()) {
    case Kind::integer:
    case Kind::big_integer:
    case Kind::floating: return mix(hash_number(value));
    case Kind::string:
    case Kind::bytes:
      spend(value.text().size() / 32);
      return std::hash<std::string>{}(value.text());
    case Kind::tuple:
      for (const Value& item : value.items()) hash = mix(hash * 31 + hash_of(item));
      return hash;
    case Kind::structure:
      value.as<Table>().each([&](const Value& name, const Value& field) {
        hash += mix(hash_of(name) ^ hash_of(field));
      });
      return hash;
    case Kind::builtin: return std::hash<std::string_view>{}(value.as<Builtin>().name);
    case Kind::native: return std::hash<std::string>{}(value.as<Native>().repr());
    case Kind::none:
    case Kind::boolean:
    case Kind::function: return mix(static_cast<std::uint64_t>(value.small()));
    default:
      throw Error(ErrorCode::bad_type,
                  format_text("a {} is unhashable, so it cannot be a key", type_name(value)),
                  "use a tuple");
  }
}

}  // namespace vaultc::eval
