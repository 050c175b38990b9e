#include "gateway/http.hpp"

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {
namespace {

constexpr std::string_view end_of_line = "\r\n";
constexpr std::size_t chunk_size_digit_limit = 15;
constexpr int hexadecimal = 16;

bool is_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_name_character(c) || contains(std::string_view("!#$%&'*+-.^`|~"), c);
  });
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text,
                             [](unsigned char c) { return (c < ' ' && c != '\t') || c == '\x7F'; });
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; (end = text.find(end_of_line)) != std::string_view::npos;) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + end_of_line.size());
  }
  lines.push_back(text);
  return lines;
}

std::optional<RequestHead> parse_request_line(std::string_view line) {
  const std::vector<std::string_view> words = split_words(line);
  if (words.size() != 3 || !is_token(words[0]) || !is_listed("HTTP/1.0 HTTP/1.1", words[2]))
    return std::nullopt;
  return RequestHead{.method = std::string(words[0]),
                     .target = std::string(words[1]),
                     .version = std::string(words[2])};
}

std::vector<std::string> values_of(const RequestHead& head, std::string_view lower_name) {
  std::vector<std::string> values;
  for (const RequestHead::Field& field : head.fields) {
    if (ascii_lower(field.name) == lower_name) values.push_back(ascii_lower(field.value));
  }
  return values;
}

}  // namespace

RequestBody RequestBody::of_size(std::uint64_t size) {
  RequestBody body;
  body.part_ = size == 0 ? Part::over : Part::data;
  body.data_left_ = size;
  return body;
}

RequestBody RequestBody::in_chunks() {
  RequestBody body;
  body.part_ = Part::size_line;
  body.is_chunked_ = true;
  return body;
}

// A line is hexadecimal digits before a chunk, and empty after one. Extensions and trailers count
// as irregular.
bool RequestBody::take_line_byte(char byte) {
  if (!line_.ends_with('\r')) {
    const bool is_size_digit = part_ == Part::size_line && line_.size() < chunk_size_digit_limit &&
                               parse_number<unsigned>({&byte, 1}, hexadecimal);
    line_ += byte;
    return is_size_digit || byte == '\r';
  }
  if (byte != '\n') return false;
  line_.pop_back();
  if (part_ == Part::size_line) {
    const auto size = parse_number<std::uint64_t>(line_, hexadecimal);
    if (!size) return false;
    data_left_ = *size;
    part_ = data_left_ == 0 ? Part::end_of_last_chunk : Part::data;
  } else {
    part_ = part_ == Part::end_of_chunk ? Part::size_line : Part::over;
  }
  line_.clear();
  return true;
}

std::string_view RequestBody::take(std::string_view bytes) {
  std::size_t taken = 0;
  while (taken < bytes.size() && part_ != Part::over) {
    if (part_ == Part::data) {
      const std::uint64_t size = std::min<std::uint64_t>(data_left_, bytes.size() - taken);
      taken += size;
      data_left_ -= size;
      if (data_left_ == 0) part_ = is_chunked_ ? Part::end_of_chunk : Part::over;
    } else if (take_line_byte(bytes[taken])) {
      ++taken;
    } else {
      part_ = Part::over;
    }
  }
  return bytes.substr(0, taken);
}

std::optional<RequestHead> RequestHead::parse(std::string_view text) {
  const std::vector<std::string_view> lines = lines_of(text);
  std::optional<RequestHead> head = parse_request_line(lines[0]);
  if (!head || std::ranges::any_of(lines, has_control_character)) return std::nullopt;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || !is_token(line.substr(0, colon))) return std::nullopt;
    head->fields.push_back({.name = std::string(line.substr(0, colon)),
                            .value = std::string(trim(line.substr(colon + 1)))});
  }
  return head;
}

bool RequestHead::wants_upgrade() const {
  return !values_of(*this, "upgrade").empty() &&
         has_text(join(values_of(*this, "connection"), ","), "upgrade");
}

std::optional<RequestBody> RequestHead::body() const {
  const std::vector<std::string> lengths = values_of(*this, "content-length");
  const std::vector<std::string> encodings = values_of(*this, "transfer-encoding");
  if (lengths.size() + encodings.size() > 1) return std::nullopt;
  if (!encodings.empty()) {
    if (encodings[0] != "chunked" || version != "HTTP/1.1") return std::nullopt;
    return RequestBody::in_chunks();
  }
  // Signed, since a reader of signed numbers would take a larger one for something else.
  const auto size = parse_number<std::int64_t>(lengths.empty() ? "0" : lengths[0]);
  if (!size || *size < 0) return std::nullopt;
  return RequestBody::of_size(*size);
}

std::string RequestHead::rewritten(std::string_view new_target, std::string_view host,
                                   std::string_view more_fields) const {
  // HTTP/2's upgrade needs the other names that the client listed here.
  const std::string connection =
      wants_upgrade() ? join(values_of(*this, "connection"), ", ") : "close";
  std::string text =
      format_text("{} {} {}\r\nHost: {}\r\nConnection: {}\r\n{}", method, new_target, version, host,
                  replace_all(connection, "upgrade", "Upgrade"), more_fields);
  for (const Field& field : fields) {
    const std::string name = ascii_lower(field.name);
    if (!is_listed("host connection keep-alive", name) && !name.starts_with("proxy-"))
      text += format_text("{}: {}\r\n", field.name, field.value);
  }
  return text.append(end_of_line);
}

bool may_start_request(std::string_view start) {
  const std::size_t space = start.find(' ');
  if (space == std::string_view::npos) return std::ranges::all_of(start, is_letter);
  if (space + 1 < start.size() && start[space + 1] != '/') return false;
  const std::size_t end = start.find('\n');
  return end == std::string_view::npos || parse_request_line(start.substr(0, end));
}

}  // namespace vaultc::gateway
