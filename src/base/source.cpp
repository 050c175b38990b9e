#include "base/source.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vaultc {

Source::Source(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)) {}

const std::vector<std::uint32_t>& Source::line_starts() const {
  if (line_starts_.empty()) {
    line_starts_.push_back(0);
    for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) {
      line_starts_.push_back(static_cast<std::uint32_t>(++at));
    }
  }
  return line_starts_;
}

std::uint32_t Source::line_number(std::uint32_t offset) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(line_starts(), offset) -
                                    line_starts().begin());
}

Position Source::position(std::uint32_t offset) const {
  const std::uint32_t number = line_number(offset);
  const std::string_view text = line(number);
  const auto before = std::max<std::ptrdiff_t>(text_.data() + offset - text.data(), 0);
  return {number, static_cast<std::uint32_t>(count_characters(text.substr(0, before)) + 1)};
}

std::string_view Source::line(std::uint32_t number) const {
  std::string_view text = std::string_view(text_).substr(line_starts().at(number - 1));
  text = text.substr(0, text.find('\n'));
  if (text.ends_with('\r')) text.remove_suffix(1);
  if (number == 1 && text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return text;
}

std::string_view Span::text() const {
  return std::string_view(source->text()).substr(begin, end - begin);
}

std::uint32_t Span::line() const { return source->line_number(begin); }

std::string Span::file_and_line() const { return source->name() + ":" + std::to_string(line()); }

}  // namespace vaultc
