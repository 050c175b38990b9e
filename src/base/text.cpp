#include "base/text.hpp"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

#include "base/format.hpp"

namespace vaultc {
namespace {

constexpr std::string_view white_space = " \t\r\n\f\v";

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

bool is_invisible(char32_t code) {
  if (code < 0x80) return code < 0x20 || code == 0x7F;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::string escape_invisible(std::string_view text, std::string_view also) {
  std::string out;
  const auto is_plain = [&](char c) { return c >= ' ' && c < '\x7F' && !contains(also, c); };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  while (!text.empty()) {
    const Character next = first_character(text);
    const auto code = static_cast<std::uint32_t>(next.code);
    if (code == '\n' || code == '\t' || code == '\r') {
      out += code == '\n' ? "\\n" : code == '\t' ? "\\t" : "\\r";
    } else if (!next.valid || (code < 0x80 && is_invisible(code))) {
      out += format_text("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (is_invisible(code)) {
      out += code > 0xFFFF ? format_text("\\U{:08x}", code) : format_text("\\u{:04x}", code);
    } else {
      if (contains(also, text[0])) out += '\\';
      out += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return out;
}

// Swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older = std::exchange(old, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

Character first_character(std::string_view text) {
  if (is_ascii(text[0])) return {static_cast<char32_t>(text[0])};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(bytes_of(text), std::ssize(text), &code);
  if (size < 0) return {0xFFFD, 1, false};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size)};
}

void append_character(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size =
      utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::size_t character_start(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return text.size();
  while (offset > 0 && is_continuation(text[offset])) --offset;
  return offset;
}

std::size_t utf8_prefix(std::string_view text) {
  std::size_t at = 0;
  while (true) {
    at = static_cast<std::size_t>(
        std::find_if(text.begin() + at, text.end(), [](char c) { return !is_ascii(c); }) -
        text.begin());
    if (at == text.size()) return at;
    const Character next = first_character(text.substr(at));
    if (!next.valid) return at;
    at += next.size;
  }
}

bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_name_character);
}

bool is_listed(std::string_view list, std::string_view word) {
  if (word.empty() || list.size() < word.size()) return false;
  for (std::size_t at = 0; (at = list.find(word, at)) != std::string_view::npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' '))
      return !contains(word, ' ');
  }
  return false;
}

std::string ascii_lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c | 0x20);
  }
  return out;
}

std::string fold_case(std::string_view text) {
  if (std::ranges::all_of(text, is_ascii)) return ascii_lower(text);
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      bytes_of(text), std::ssize(text), &folded,
      static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD));
  const std::unique_ptr<void, decltype(&std::free)> owner(folded, std::free);
  return size < 0 ? ascii_lower(text) : std::string(folded, folded + size);
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  const auto is_space = [](char c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  for (auto at = text.begin(); (at = std::find_if_not(at, text.end(), is_space)) != text.end();) {
    const auto end = std::find_if(at, text.end(), is_space);
    words.emplace_back(std::exchange(at, end), end);
  }
  return words;
}

std::string replace_all(std::string_view text, std::string_view old_part,
                        std::string_view new_part) {
  std::string out;
  for (std::size_t at = 0; (at = text.find(old_part)) != std::string_view::npos;
       text.remove_prefix(at + old_part.size())) {
    out.append(text.substr(0, at)).append(new_part);
  }
  return out.append(text);
}

std::string shorten(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  return std::string(text.substr(0, character_start(text, limit))) + "...";
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::string printable(std::string_view text) { return escape_invisible(text, ""); }

std::string shell_quote(std::string_view word) {
  const auto is_plain = [](char c) {
    return is_name_character(c) || contains(std::string_view("-./:,+@%="), c);
  };
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, is_plain))
    return std::string(word);
  return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_join(std::span<const std::string> words) {
  std::string out;
  for (const std::string& word : words)
    out.append(out.empty() ? "" : " ").append(shell_quote(word));
  return out;
}

std::string starlark_quote(std::string_view text) {
  return '"' + escape_invisible(text, "\"\\") + '"';
}

std::string starlark_list(std::span<const std::string> items) {
  std::string out;
  for (const std::string& item : items)
    out.append(out.empty() ? "" : ", ").append(starlark_quote(item));
  return "[" + out + "]";
}

std::string suggest(std::string_view misspelt, std::span<const std::string_view> known) {
  if (misspelt.size() > 64) return {};
  const std::string lower = ascii_lower(misspelt);
  std::size_t best = (misspelt.size() + 4) / 3 + 1;
  std::string_view nearest;
  for (std::string_view candidate : known) {
    if (candidate.size() > 64) continue;
    std::size_t distance = edit_distance(lower, ascii_lower(candidate));
    if (lower.size() >= 4 && candidate.starts_with(lower))
      distance = std::min<std::size_t>(distance, 2);
    if (distance < best && distance < misspelt.size()) {
      best = distance;
      nearest = candidate;
    }
  }
  return nearest.empty() ? "" : format_text("did you mean `{}`?", nearest);
}

}  // namespace vaultc
