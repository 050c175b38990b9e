#pragma once

// How the protocol names places: a file by its URI, and a place in it by a line and a count of
// UTF-16 units, both from 0. A line ends at LF, CRLF or a lone CR.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::editor {

struct TextPosition {
  std::int64_t line = 0;
  std::int64_t character = 0;

  bool operator==(const TextPosition&) const = default;
};

// What lies outside the text, or inside a character, is moved back to the nearest place.
class Lines {
 public:
  explicit Lines(std::string_view text);

  std::uint32_t offset_of(TextPosition position) const;
  TextPosition position_of(std::uint32_t offset) const;

 private:
  std::string_view text_;
  std::vector<std::uint32_t> starts_ = {0};
};

std::size_t count_utf16_units(std::string_view text);

// A document that is no file, such as `untitled:1`, gets a name in `folder`.
std::string path_of(std::string_view uri, std::string_view folder);

}  // namespace vaultc::editor
