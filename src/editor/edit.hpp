#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace vaultc::editor {

// Replaces the bytes [begin, end) of a document.
struct Edit {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::string text;
};

// How the text's first line ends, or "\n" if it does not.
inline std::string_view line_ending_of(std::string_view text) {
  return text.substr(0, text.find('\n') + 1).ends_with("\r\n") ? "\r\n" : "\n";
}

}  // namespace vaultc::editor
