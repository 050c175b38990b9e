#include "load/limit_amounts.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/sizes.hpp"
#include "eval/repr.hpp"

namespace vaultc::load {
namespace {

// No program runs in less, so a smaller number has lost its unit.
constexpr std::uint64_t least_memory = mebibyte;
constexpr std::uint64_t most_memory = gibibyte * mebibyte;
constexpr std::uint64_t most_processes = 4'000'000;  // about as many ids as Linux has
constexpr std::uint64_t most_seconds = std::uint64_t{365} * 24 * 60 * 60;

std::optional<std::uint64_t> positive_number(const eval::Value& value) {
  if (!value.is(eval::Kind::integer) || value.small() < 1) return std::nullopt;
  return static_cast<std::uint64_t>(value.small());
}

std::optional<std::uint64_t> count_in(const Argument& argument, std::uint64_t most) {
  if (!argument) return std::nullopt;
  const std::optional<std::uint64_t> count = positive_number(argument.value);
  if (!count || *count > most)
    argument.refuse(
        argument.value.is_integer() ? ErrorCode::bad_value : ErrorCode::bad_type,
        format_text("must be a whole number from 1 to {}, not {}", most, brief(argument.value)));
  return count;
}

std::optional<std::uint64_t> size_in(const Argument& argument) {
  if (!argument) return std::nullopt;
  const bool is_text = argument.value.is(eval::Kind::string);
  const std::optional<std::uint64_t> size =
      is_text ? parse_size(argument.string()) : positive_number(argument.value);
  if (!size || *size < least_memory || *size > most_memory)
    argument.refuse(
        is_text || argument.value.is_integer() ? ErrorCode::bad_value : ErrorCode::bad_type,
        format_text("must be a size from 1M to 1024T, not {}", brief(argument.value)),
        "give a number of bytes, or text such as \"512M\" or \"2G\"");
  return size;
}

}  // namespace

access::Amounts amounts_in(const Argument& memory, const Argument& processes,
                           const Argument& seconds) {
  if (!memory && !processes && !seconds)
    throw Error(ErrorCode::bad_arguments, "limits() needs `memory`, `processes` or `seconds`");
  return {.memory = size_in(memory),
          .processes = count_in(processes, most_processes),
          .seconds = count_in(seconds, most_seconds)};
}

}  // namespace vaultc::load
