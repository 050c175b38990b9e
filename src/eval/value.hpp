#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "eval/heap.hpp"

namespace vaultc::eval {

enum class Kind : std::uint8_t {
  unset,  // a variable with no value yet, or an argument that was not given
  none,
  ellipsis,
  boolean,
  integer,
  floating,
  // The rest are objects.
  big_integer,  // beyond 64 bits
  string,
  bytes,
  list,
  tuple,
  elements,  // what `elems()` and the like give: it can only be iterated
  dict,
  set,
  structure,
  range,
  function,
  builtin,
  type,
  native,  // defined by the host
  cell,    // a variable that a closure shares; never seen by a program
};

class Value {
 public:
  Value() = default;
  Value(const Value& other) : kind_(other.kind_), bits_(other.bits_) {
    if (is_object()) object().retain();
  }
  Value(Value&& other) noexcept
      : kind_(std::exchange(other.kind_, Kind::unset)), bits_(other.bits_) {}
  Value& operator=(Value other) noexcept {
    std::swap(kind_, other.kind_);
    std::swap(bits_, other.bits_);
    return *this;
  }
  ~Value() {
    if (is_object()) object().release();
  }

  static Value none() { return {Kind::none, 0}; }
  static Value ellipsis() { return {Kind::ellipsis, 0}; }
  static Value boolean(bool truth) { return {Kind::boolean, truth ? 1 : 0}; }
  static Value integer(std::int64_t number) { return {Kind::integer, number}; }
  static Value count(std::size_t number) { return integer(static_cast<std::int64_t>(number)); }
  static Value floating(double number) {
    return {Kind::floating, std::bit_cast<std::int64_t>(number)};
  }
  static Value string(std::string text, Kind kind = Kind::string);
  static Value list(std::vector<Value> items, Kind kind = Kind::list);
  static Value tuple(std::vector<Value> items) { return list(std::move(items), Kind::tuple); }

  template <typename Type, typename... Arguments>
  static Value make(Kind kind, Arguments&&... arguments) {
    Object* made = new Type(std::forward<Arguments>(arguments)...);
    made->retain();
    Value value(kind, std::bit_cast<std::int64_t>(made));
    made->weigh(0);
    return value;
  }

  Kind kind() const { return kind_; }
  bool is(Kind kind) const { return kind_ == kind; }
  explicit operator bool() const { return kind_ != Kind::unset; }
  // Neither left out nor None.
  bool is_given() const { return kind_ > Kind::none; }
  bool is_object() const { return kind_ >= Kind::big_integer; }
  bool is_integer() const { return is(Kind::integer) || is(Kind::big_integer); }
  bool is_number() const { return is_integer() || is(Kind::floating); }
  bool is_text() const { return is(Kind::string) || is(Kind::bytes); }
  bool is_sequence() const { return is(Kind::list) || is(Kind::tuple); }
  bool is_same(const Value& other) const { return kind_ == other.kind_ && bits_ == other.bits_; }

  // Each needs a value of the right kind.
  std::int64_t small() const { return bits_; }
  double real() const { return std::bit_cast<double>(bits_); }
  Object& object() const { return *std::bit_cast<Object*>(bits_); }
  template <typename Type>
  Type& as() const {
    return static_cast<Type&>(object());
  }
  const std::string& text() const;
  std::vector<Value>& items() const;

 private:
  Value(Kind kind, std::int64_t bits) : kind_(kind), bits_(bits) {}

  Kind kind_ = Kind::unset;
  std::int64_t bits_ = 0;
};

// A string is UTF-8 and is indexed by character, as in Codex; bytes are indexed by byte.
struct Text final : Object {
  explicit Text(std::string content) : bytes(std::move(content)) {}

  std::string bytes;
  std::size_t length = 0;

  // Of the character at `index`, which may be the length.
  std::size_t offset_of(std::size_t index) const;
};

struct List final : Object {
  explicit List(std::vector<Value> content) : items(std::move(content)) {}

  std::vector<Value> items;

  void append(Value item);
  void each_part(const std::function<void(Value&)>& visit) override;
};

struct Range final : Object {
  Range(std::int64_t first, std::int64_t end, std::int64_t stride);

  std::int64_t start;
  std::int64_t stop;
  std::int64_t step;
  std::int64_t size = 0;

  std::int64_t at(std::int64_t index) const;
};

struct Cell final : Object {
  explicit Cell(Value content) : value(std::move(content)) {}

  Value value;

  void each_part(const std::function<void(Value&)>& visit) override { visit(value); }
};

struct Native : Object {
  virtual std::string_view type_name() const = 0;
  virtual std::string repr() const = 0;
};

inline const std::string& Value::text() const { return as<Text>().bytes; }
inline std::vector<Value>& Value::items() const { return as<List>().items; }

std::string_view type_name(const Value& value);
bool truth(const Value& value);
// Makes it and all that it holds immutable.
void freeze(const Value& value);
// Throws if it is frozen or being iterated.
void check_mutable(const Value& value);

// Throws "WHAT: want WANTED, got TYPE".
[[noreturn]] void refuse_type(std::string_view what, std::string_view wanted, const Value& found);
// Throws an error with the code "bad-value".
[[noreturn]] void refuse_value(std::string message);

const std::string& expect_string(const Value& value, std::string_view what);
bool expect_bool(const Value& value, std::string_view what);
// One beyond 64 bits becomes the nearest that fits, which is right for indices and counts.
std::int64_t expect_int(const Value& value, std::string_view what);

}  // namespace vaultc::eval
