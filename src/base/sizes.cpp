#include "base/sizes.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc {
namespace {

constexpr std::string_view unit_letters = "KMGT";
constexpr std::uint64_t largest_size = gibibyte * mebibyte;
constexpr std::size_t most_decimals = 3;

std::optional<std::uint64_t> bytes_in_unit(const std::string& name) {
  if (name.empty() || name == "b") return 1;
  const std::size_t letter = ascii_lower(unit_letters).find(name[0]);
  if (letter == std::string::npos || (name.size() > 1 && !is_listed("b i ib", name.substr(1))))
    return std::nullopt;
  return kibibyte << (10 * letter);
}

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<std::uint64_t> unit = bytes_in_unit(ascii_lower(trim(text.substr(end))));
  const std::size_t point = std::min(text.find('.'), end);
  const auto whole = parse_number<std::uint64_t>(text.substr(0, point));
  if (!unit || !whole || *whole > largest_size / *unit) return std::nullopt;
  if (point == end) return *whole * *unit;

  const std::string_view decimals = text.substr(point + 1, end - point - 1);
  const auto fraction = parse_number<std::uint64_t>(decimals);
  if (!fraction || decimals.size() > most_decimals || *unit == 1) return std::nullopt;
  std::uint64_t part = *fraction * *unit;
  for (std::size_t place = 0; place < decimals.size(); ++place) part /= 10;
  return *whole * *unit + part;
}

std::string exact_size(std::uint64_t bytes) {
  std::string unit;
  for (const char letter : unit_letters) {
    if (bytes == 0 || bytes % kibibyte != 0) break;
    bytes /= kibibyte;
    unit = letter;
  }
  return std::to_string(bytes) + unit;
}

std::string rounded_size(std::uint64_t bytes) {
  if (bytes < kibibyte) return format_text("{} bytes", bytes);
  std::size_t letter = 0;
  std::uint64_t unit = kibibyte;
  for (; letter + 1 < unit_letters.size() && bytes / unit >= kibibyte; ++letter) unit *= kibibyte;
  const std::uint64_t tenths = bytes % unit * 10 / unit;
  return format_text("{}{} {}iB", bytes / unit, tenths == 0 ? "" : format_text(".{}", tenths),
                     unit_letters[letter]);
}

}  // namespace vaultc
