#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::parser {

// A copy of a text that is being changed, whose offsets can be traced back to the original.
class MendedText {
 public:
  explicit MendedText(std::string original) : text_(std::move(original)) {}

  const std::string& text() const { return text_; }
  std::uint32_t original(std::uint32_t offset) const;

  void replace(std::uint32_t begin, std::uint32_t end, std::string_view replacement);
  void insert(std::uint32_t at, std::string_view addition) { replace(at, at, addition); }
  // Makes spaces of all but the line breaks.
  void blank(std::uint32_t begin, std::uint32_t end);

 private:
  struct Shift {
    std::uint32_t at = 0;
    std::uint32_t removed = 0;
    std::uint32_t added = 0;
  };

  std::string text_;
  std::vector<Shift> shifts_;  // in the order in which they were made
};

}  // namespace vaultc::parser
