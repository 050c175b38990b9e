#include "editor/lsp/positions.hpp"

#include "access/requests.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "base/uri.hpp"

namespace vaultc::editor {
namespace {

constexpr std::string_view file_scheme = "file:";

int utf16_units(const Character& character) {
  constexpr char32_t last_single_unit = 0xFFFF;
  return character.code > last_single_unit ? 2 : 1;
}

}  // namespace

Lines::Lines(std::string_view text) : text_(text) {
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n"))
      starts_.push_back(at + 1);
  }
}

std::uint32_t Lines::offset_of(TextPosition position) const {
  if (position.line < 0) return 0;
  if (position.line >= std::ssize(starts_)) return static_cast<std::uint32_t>(text_.size());
  std::size_t at = starts_[position.line];
  for (std::int64_t units = 0; at < text_.size() && text_[at] != '\n' && text_[at] != '\r';) {
    const Character next = first_character(text_.substr(at));
    units += utf16_units(next);
    if (units > position.character) break;
    at += next.size;
  }
  return static_cast<std::uint32_t>(at);
}

TextPosition Lines::position_of(std::uint32_t offset) const {
  const auto start = std::ranges::upper_bound(starts_, offset) - 1;
  std::string_view before = text_.substr(*start, character_start(text_, offset) - *start);
  if (before.ends_with('\r')) before.remove_suffix(1);
  return {.line = start - starts_.begin(),
          .character = static_cast<std::int64_t>(count_utf16_units(before))};
}

std::size_t count_utf16_units(std::string_view text) {
  std::size_t units = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    units += utf16_units(next);
    text.remove_prefix(next.size);
  }
  return units;
}

std::string path_of(std::string_view uri, std::string_view folder) {
  if (uri.starts_with(file_scheme)) {
    std::string_view rest = uri.substr(file_scheme.size());
    if (rest.starts_with("//")) rest.remove_prefix(std::min(rest.find('/', 2), rest.size()));
    const std::string path = access::percent_decoded(rest);
    if (is_absolute(path) && !contains(path, '\0')) return normal_path(path, "/");
  }
  return child_path(folder, percent_encoded(uri, ":-"));
}

}  // namespace vaultc::editor
