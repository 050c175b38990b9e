#pragma once

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

struct Character {
  char32_t code = 0;
  std::size_t size = 1;  // in bytes
  bool valid = true;
};

// The first character of non-empty text. A byte that is not UTF-8 is U+FFFD, and not valid.
Character first_character(std::string_view text);
void append_character(std::string& text, char32_t code);
std::size_t count_characters(std::string_view text);
// `offset`, moved back to where its character starts, or to the end of `text`.
std::size_t character_start(std::string_view text, std::size_t offset);
// How many bytes at the start of `text` are valid UTF-8.
std::size_t utf8_prefix(std::string_view text);
inline bool is_utf8(std::string_view text) { return utf8_prefix(text) == text.size(); }

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
// A letter or `_`, then those or digits.
bool is_identifier(std::string_view text);

template <typename Range, typename Item>
bool contains(const Range& range, const Item& item) {
  return std::find(std::begin(range), std::end(range), item) != std::end(range);
}
inline bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
// Whether `word` is one of the words of `list`, which spaces separate.
bool is_listed(std::string_view list, std::string_view word);

// The whole of `text` as a number, or nothing.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, int base = 10) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string ascii_lower(std::string_view text);
// Folds Unicode case and composition, so that equal results mean "the same to a reader".
std::string fold_case(std::string_view text);

std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
// The parts that white space separates.
std::vector<std::string_view> split_words(std::string_view text);
std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part);
// At most about `limit` bytes, with "..." where the rest was.
std::string shorten(std::string_view text, std::size_t limit = 200);
std::string join(std::span<const std::string> parts, std::string_view separator);

// Safe to show on a terminal: control, direction and invalid characters become escapes.
std::string printable(std::string_view text);
// One POSIX shell word with exactly this value, quoted only if it must be.
std::string shell_quote(std::string_view word);
std::string shell_join(std::span<const std::string> words);
// A Starlark string literal with exactly this value, on one line and safe to show.
std::string starlark_quote(std::string_view text);
std::string starlark_list(std::span<const std::string> items);

// "did you mean `NAME`?" for the nearest of `known`, or empty if none is near.
std::string suggest(std::string_view misspelt, std::span<const std::string_view> known);

}  // namespace vaultc
