#include "eval/indexing.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/annotations.hpp"
#include "eval/repr.hpp"
#include "eval/table.hpp"

namespace vaultc::eval {
namespace {

std::int64_t clamped(const Value& bound, std::int64_t length, std::int64_t lowest) {
  const std::int64_t index = expect_int(bound, "an index");
  return std::clamp(index < 0 ? index + length : index, lowest, length + lowest);
}

Value slice_text(const Value& sequence, const Range& indices) {
  const auto& text = sequence.as<Text>();
  if (indices.step == 1 && indices.size > 0) {
    const std::size_t from = text.offset_of(indices.start);
    return Value::string(text.bytes.substr(from, text.offset_of(indices.stop) - from),
                         sequence.kind());
  }
  spend(text.bytes.size());
  const bool by_byte = text.length == text.bytes.size();
  std::vector<std::uint32_t> starts = {0};
  while (starts.back() < text.bytes.size()) {
    starts.push_back(
        starts.back() +
        (by_byte ? 1 : first_character(std::string_view(text.bytes).substr(starts.back())).size));
  }
  std::string out;
  for (std::int64_t at = 0; at < indices.size; ++at) {
    const std::int64_t index = indices.at(at);
    out.append(text.bytes, starts[index], starts[index + 1] - starts[index]);
  }
  return Value::string(std::move(out), sequence.kind());
}

Value slice_range(const Range& range, const Range& indices) {
  if (indices.size == 0) return Value::make<Range>(Kind::range, 0, 0, 1);
  std::int64_t step = 0;
  std::int64_t stop = 0;
  if (__builtin_mul_overflow(range.step, indices.step, &step) ||
      __builtin_mul_overflow(range.step, indices.stop, &stop) ||
      __builtin_add_overflow(stop, range.start, &stop)) {
    refuse_value("this range is too long");
  }
  return Value::make<Range>(Kind::range, range.at(indices.start), stop, step);
}

}  // namespace

std::optional<std::int64_t> length_of(const Value& value) {
  if (value.is_text()) return value.as<Text>().length;
  if (value.is_sequence()) return value.items().size();
  if (value.is(Kind::dict) || value.is(Kind::set)) return value.as<Table>().size();
  if (value.is(Kind::range)) return value.as<Range>().size;
  return std::nullopt;
}

std::size_t item_index(const Value& index, std::size_t length) {
  const std::int64_t given = expect_int(index, "an index");
  const auto size = static_cast<std::int64_t>(length);
  if (given < -size || given >= size)
    throw Error(ErrorCode::bad_index,
                format_text("index {} is out of range for a length of {}", brief(index), length));
  return static_cast<std::size_t>(given < 0 ? given + size : given);
}

std::size_t bound_index(const Value& bound, std::size_t length, std::size_t otherwise) {
  return bound.is_given()
             ? static_cast<std::size_t>(clamped(bound, static_cast<std::int64_t>(length), 0))
             : otherwise;
}

Value get_item(const Value& container, const Value& key) {
  if (container.is(Kind::dict)) {
    if (const Value* found = container.as<Table>().find(key)) return *found;
    throw Error(ErrorCode::bad_index, format_text("the key {} is not in the dict", brief(key)));
  }
  if (Value type = parameterised_type(container, key)) return type;
  const std::optional<std::int64_t> length = length_of(container);
  if (!length || container.is(Kind::set)) {
    throw Error(ErrorCode::bad_type, format_text("a {} cannot be indexed", type_name(container)));
  }
  if (key.is(Kind::string) || key.is(Kind::tuple)) {
    throw Error(ErrorCode::missing_comma,
                format_text("a {} is indexed by a {} here", type_name(container), type_name(key)),
                "is a comma missing before `[`?");
  }
  const std::size_t index = item_index(key, *length);
  if (container.is_sequence()) return container.items()[index];
  if (container.is(Kind::range))
    return Value::integer(container.as<Range>().at(static_cast<std::int64_t>(index)));
  if (container.is(Kind::bytes))
    return Value::integer(static_cast<unsigned char>(container.text()[index]));
  const std::string_view rest =
      std::string_view(container.text()).substr(container.as<Text>().offset_of(index));
  return Value::string(std::string(rest.substr(0, first_character(rest).size)));
}

void set_item(const Value& container, const Value& key, Value item) {
  if (!container.is(Kind::list) && !container.is(Kind::dict))
    refuse_type("assigning to an item", "a list or dict", container);
  check_mutable(container);
  if (container.is(Kind::dict)) {
    container.as<Table>().put(key, std::move(item));
  } else {
    container.items()[item_index(key, container.items().size())] = std::move(item);
  }
}

Value get_slice(const Value& sequence, const Value& start, const Value& stop, const Value& step) {
  if (!sequence.is_text() && !sequence.is_sequence() && !sequence.is(Kind::range))
    refuse_type("slicing", "a sequence", sequence);
  const std::int64_t length = length_of(sequence).value_or(0);
  const std::int64_t stride = step.is_given() ? expect_int(step, "a slice's step") : 1;
  if (stride == 0) refuse_value("a slice's step cannot be zero");
  const std::int64_t lowest = stride > 0 ? 0 : -1;
  const Range indices(start.is_given() ? clamped(start, length, lowest)
                      : stride > 0     ? 0
                                       : length - 1,
                      stop.is_given() ? clamped(stop, length, lowest)
                      : stride > 0    ? length
                                      : -1,
                      stride);
  if (sequence.is_text()) return slice_text(sequence, indices);
  if (sequence.is(Kind::range)) return slice_range(sequence.as<Range>(), indices);
  std::vector<Value> items(indices.size);
  for (std::int64_t at = 0; at < indices.size; ++at) items[at] = sequence.items()[indices.at(at)];
  return Value::list(std::move(items), sequence.kind());
}

}  // namespace vaultc::eval
