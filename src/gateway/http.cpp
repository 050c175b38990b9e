#include "gateway/http.hpp"

#include <netinet/in.h>
#include <resolv.h>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::gateway {

Body Body::of_size(std::uint64_t size) {
  Body body;
  body.left_ = size;
  return body;
}

Body Body::in_chunks() {
  Body body;
  body.chunks_.emplace();
  return body;
}

// A line at a time, so that nothing past the body is ever taken.
std::size_t Body::take_line(ChunkParser& chunks, std::string_view bytes) {
  const std::size_t size = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
  is_malformed_ = lines_.size() + size > chunk_line_limit;
  if (is_malformed_) return 0;
  lines_ += bytes.substr(0, size);
  if (!lines_.ends_with('\n')) return size;
  const ChunkParser::Step step = chunks.take(lines_);
  is_malformed_ = step.is_malformed || !lines_.ends_with(end_of_line);
  lines_.erase(0, step.consumed);
  return size;
}

std::size_t Body::take(std::string_view bytes, const Outlet& rewritten) {
  if (!chunks_) {
    const std::size_t size = std::min<std::uint64_t>(left_, bytes.size());
    left_ -= size;
    if (rewritten && size > 0) rewritten(bytes.substr(0, size));
    return size;
  }
  ChunkParser& chunks = *chunks_;
  std::size_t taken = 0;
  std::string content;
  while (taken < bytes.size() && !chunks.is_done() && !is_malformed_) {
    if (!chunks.is_inside_chunk()) {
      taken += take_line(chunks, bytes.substr(taken));
      continue;
    }
    const ChunkParser::Step step = chunks.take(bytes.substr(taken));
    taken += step.consumed;
    if (!rewritten) continue;
    content.append(format_text("{:x}\r\n", step.data.size())).append(step.data) += end_of_line;
  }
  if (!rewritten) return taken;
  if (taken > 0 && chunks.is_done()) content.append("0").append(end_of_head);
  if (!content.empty()) rewritten(content);
  return taken;
}

std::optional<RequestHead> RequestHead::parse(std::string_view text) {
  // A field that is folded onto a second line is two fields to some readers.
  if (has_text(text, "\n ") || has_text(text, "\n\t")) return std::nullopt;
  std::optional<ParsedHead> head = parse_head(MessageKind::request, text);
  if (!head) return std::nullopt;
  return RequestHead{std::move(*head)};
}

std::vector<std::string> RequestHead::values_of(std::string_view lower_name) const {
  // CGI and its heirs cannot tell `_` from `-`.
  const auto is_named = [&](std::string_view name) {
    return name.size() == lower_name.size() &&
           replace_all(ascii_lower(name), "_", "-") == lower_name;
  };
  std::vector<std::string> values;
  for (const Field& field : fields) {
    if (is_named(field.name)) values.push_back(ascii_lower(field.value));
  }
  return values;
}

bool RequestHead::lists(std::string_view lower_name, std::string_view lower_word) const {
  const std::string list = join(values_of(lower_name), ",");
  return std::ranges::any_of(split(list, ','),
                             [&](std::string_view word) { return trim(word) == lower_word; });
}

bool RequestHead::wants_upgrade() const {
  return !values_of("upgrade").empty() && lists("connection", "upgrade");
}

std::optional<Body> RequestHead::body() const {
  const std::vector<std::string> lengths = values_of("content-length");
  const std::vector<std::string> encodings = values_of("transfer-encoding");
  if (lengths.size() + encodings.size() > 1) return std::nullopt;
  if (!encodings.empty()) {
    if (encodings[0] != "chunked" || !is_chunked || is_old_version) return std::nullopt;
    return Body::in_chunks();
  }
  if (lengths.empty()) return Body::of_size(0);
  // Signed, since a reader of signed numbers would take a larger one for something else.
  if (!length || !parse_number<std::int64_t>(lengths[0])) return std::nullopt;
  return Body::of_size(*length);
}

std::string RequestHead::written(std::string_view new_target, std::string_view host,
                                 std::string_view connection, std::string_view more_fields) const {
  std::string text = format_text("{} {} HTTP/1.{}\r\nHost: {}\r\n", method, new_target,
                                 is_old_version ? 0 : 1, host);
  if (!connection.empty()) text.append("Connection: ").append(connection) += end_of_line;
  text += more_fields;
  for (const Field& field : fields) {
    const std::string name = ascii_lower(field.name);
    if (name != "host" && name != "connection" && name != "keep-alive" &&
        !name.starts_with("proxy-"))
      text.append(field.name).append(": ").append(field.value) += end_of_line;
  }
  return text.append(end_of_line);
}

std::string RequestHead::rewritten(std::string_view new_target, std::string_view host,
                                   std::string_view more_fields) const {
  // HTTP/2's upgrade needs the other names that the client listed here.
  const std::string connection = wants_upgrade() ? join(values_of("connection"), ", ") : "close";
  return written(new_target, host, replace_all(connection, "upgrade", "Upgrade"), more_fields);
}

bool is_head_over(MessageKind kind, std::string_view text) {
  if (!text.ends_with('\n')) return false;
  if (kind == MessageKind::request)
    return text.ends_with(end_of_head) || text == end_of_line || !text.ends_with(end_of_line);
  return text.ends_with("\n\r\n") || text.ends_with("\n\n") || !text.starts_with("HTTP/");
}

std::size_t gather_head(MessageKind kind, std::string& head, std::string_view bytes,
                        std::size_t limit) {
  std::size_t taken = 0;
  while (taken < bytes.size() && !is_head_over(kind, head) && head.size() <= limit) {
    const std::size_t end = std::min(bytes.find('\n', taken), bytes.size() - 1) + 1;
    head += bytes.substr(taken, end - taken);
    taken = end;
  }
  return taken;
}

std::optional<ParsedHead> parse_response_head(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  // Clients let a server leave out the space that follows the status, and Beast does not.
  std::string kept = format_text("{} \r\n", trim(lines.at(0)));
  bool is_wanted = false;
  for (std::string_view line : lines) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.starts_with(' ') && !line.starts_with('\t'))  // or it continues the line before
      is_wanted = is_listed("content-length transfer-encoding",
                            ascii_lower(trim(line.substr(0, line.find(':')))));
    if (is_wanted) kept.append(line) += end_of_line;
  }
  return parse_head(MessageKind::response, kept.append(end_of_line));
}

std::string refusing_response(std::string_view status, std::string_view reason) {
  const std::string body = format_text("vaultc: {}\n", reason);
  return format_text(
      "HTTP/1.1 {}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\n"
      "Connection: close\r\n\r\n{}",
      status, body.size(), body);
}

bool may_start_request(std::string_view start) {
  const std::size_t space = start.find(' ');
  if (space == std::string_view::npos) return std::ranges::all_of(start, is_letter);
  if (space + 1 < start.size() && start[space + 1] != '/') return false;
  const std::size_t end = start.find('\n');
  return end == std::string_view::npos ||
         RequestHead::parse(std::string(start.substr(0, end + 1)).append(end_of_line));
}

std::string to_base64(std::string_view bytes) {
  std::string text(2 * bytes.size() + sizeof "====", '\0');
  const int size = b64_ntop(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                            text.data(), text.size());
  text.resize(std::max(size, 0));
  return text;
}

std::optional<std::string> from_base64(const std::string& text) {
  std::string bytes(text.size() + 1, '\0');
  const int size =
      b64_pton(text.c_str(), reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
  if (size < 0) return std::nullopt;
  bytes.resize(size);
  return bytes;
}

}  // namespace vaultc::gateway
