#include "parser/mended_text.hpp"

#include <algorithm>

namespace vaultc::parser {

std::uint32_t MendedText::original(std::uint32_t offset) const {
  for (auto shift = shifts_.rbegin(); shift != shifts_.rend(); ++shift) {
    offset = offset >= shift->at + shift->added ? offset - shift->added + shift->removed
                                                : std::min(offset, shift->at + shift->removed);
  }
  return offset;
}

void MendedText::replace(std::uint32_t begin, std::uint32_t end, std::string_view replacement) {
  text_.replace(begin, end - begin, replacement);
  const auto added = static_cast<std::uint32_t>(replacement.size());
  if (added != end - begin)
    shifts_.push_back({.at = begin, .removed = end - begin, .added = added});
}

void MendedText::blank(std::uint32_t begin, std::uint32_t end) {
  std::replace_if(
      text_.begin() + begin, text_.begin() + end, [](char c) { return c != '\n'; }, ' ');
}

}  // namespace vaultc::parser
