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

// The first length header with its line break, which JSON cannot hold even in a string.
std::size_t find_whole_header(std::string_view bytes) {
  for (std::size_t at = 0;; ++at) {
    const std::size_t found = find_length_header(bytes.substr(at));
    if (found == std::string_view::npos) return found;
    at += found;
    const std::size_t end = bytes.find_first_not_of(" 0123456789\r", at + length_header.size());
    if (end != std::string_view::npos && bytes[end] == '\n') return at;
  }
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
  return take_body(body, *length);
}

std::optional<std::string> MessageReader::take_body(std::size_t begin, std::size_t length) {
  constexpr std::size_t longest_header = 64;
  const std::string_view arrived = std::string_view(buffer_).substr(begin, length + longest_header);
  // A length that is too great would otherwise swallow the messages after it.
  const std::size_t header = find_whole_header(arrived.substr(searched_));
  if (header != std::string_view::npos) length = std::min(length, searched_ + header);
  if (arrived.size() < length) {
    searched_ = arrived.size() - std::min(arrived.size(), longest_header);
    return std::nullopt;
  }
  at_ = begin + length;
  searched_ = 0;
  return std::string(arrived.substr(0, length));
}

}  // namespace vaultc::editor
