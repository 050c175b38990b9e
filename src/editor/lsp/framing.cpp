#include "editor/lsp/framing.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::editor {
namespace {

constexpr std::string_view length_header = "content-length:";
constexpr std::size_t headers_size_limit = 1024;

std::size_t find_length_header(std::string_view bytes) {
  const auto is_same = [](char c, char lower) { return (is_letter(c) ? c | ' ' : c) == lower; };
  const auto* found =
      std::search(bytes.begin(), bytes.end(), length_header.begin(), length_header.end(), is_same);
  return found == bytes.end() ? std::string_view::npos
                              : static_cast<std::size_t>(found - bytes.begin());
}

}  // namespace

std::string framed(std::string_view body) {
  return format_text("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

void MessageReader::add(std::string_view bytes) {
  buffer_.erase(0, at_);
  at_ = 0;
  buffer_ += bytes;
}

std::optional<std::string> MessageReader::next() {
  constexpr std::size_t none = std::string_view::npos;
  const std::size_t start = find_length_header(std::string_view(buffer_).substr(at_));
  if (start == none) {
    // The end may be the start of a header.
    at_ = std::max(at_, buffer_.size() - std::min(buffer_.size(), length_header.size()));
    return std::nullopt;
  }
  at_ += start;
  const std::size_t value = at_ + length_header.size();
  const std::string_view headers = std::string_view(buffer_).substr(value, headers_size_limit);
  const std::size_t blank_line = std::min(headers.find("\n\r\n"), headers.find("\n\n"));
  if (blank_line == none && headers.size() < headers_size_limit) return std::nullopt;
  const auto length = parse_number<std::size_t>(trim(headers.substr(0, headers.find('\n'))));
  const bool is_cut_short = find_length_header(headers.substr(0, blank_line)) != none;
  if (blank_line == none || is_cut_short || !length || *length > message_size_limit) {
    at_ = value;
    return std::string();
  }
  const std::size_t body = value + headers.find('\n', blank_line + 1) + 1;
  if (buffer_.size() - body < *length) return std::nullopt;
  at_ = body + *length;
  return buffer_.substr(body, *length);
}

}  // namespace vaultc::editor
