#pragma once

// HTTP messages, as far as passing them on needs them.
//
// Whoever gets a request must see exactly the one that was judged. Heads are therefore read
// strictly and written afresh, and so are the chunks of a body, whose end is found here: whatever
// follows could be another request.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gateway/http_parser.hpp"

namespace vaultc::gateway {

inline constexpr std::uint16_t http_port = 80;
inline constexpr std::uint16_t https_port = 443;

using Outlet = std::function<void(std::string_view)>;

// Follows a body to its end.
class Body {
 public:
  static constexpr std::size_t chunk_line_limit = 16 << 10;  // with extensions, or all trailers

  static Body of_size(std::uint64_t size);
  static Body in_chunks();

  // How much of the start of `bytes` belongs to it. `rewritten` gets the same content, in chunks
  // that have no extensions or trailers.
  std::size_t take(std::string_view bytes, const Outlet& rewritten = {});
  bool is_over() const { return chunks_ ? chunks_->is_done() : left_ == 0; }
  // It then takes no more.
  bool is_malformed() const { return is_malformed_; }

 private:
  std::size_t take_line(ChunkParser& chunks, std::string_view bytes);

  std::uint64_t left_ = 0;
  std::optional<ChunkParser> chunks_;
  std::string lines_;  // since the last chunk's content
  bool is_malformed_ = false;
};

struct RequestHead : ParsedHead {
  // `text` ends with `end_of_head`.
  static std::optional<RequestHead> parse(std::string_view text);

  // In lower case.
  std::vector<std::string> values_of(std::string_view lower_name) const;
  // Whether a field of that name lists this word.
  bool lists(std::string_view lower_name, std::string_view lower_word) const;
  bool wants_upgrade() const;
  // Nothing if two readers could disagree about where it ends.
  std::optional<Body> body() const;
  // With these in place of its own target, `Host` and `Connection`, and with nothing that was for a
  // proxy. `more_fields` are whole lines.
  std::string written(std::string_view new_target, std::string_view host,
                      std::string_view connection, std::string_view more_fields = {}) const;
  // For a connection that carries no other request.
  std::string rewritten(std::string_view new_target, std::string_view host,
                        std::string_view more_fields = {}) const;
};

// Whether `text` is a whole head, or will never be one. Only a response may end its lines with a
// bare line feed.
bool is_head_over(MessageKind kind, std::string_view text);
// Adds to `head` until it is over, or past `limit`. Gives how much of `bytes` that took.
std::size_t gather_head(MessageKind kind, std::string& head, std::string_view bytes,
                        std::size_t limit);

// Reads only the status, and the fields that say where the body ends. What else a server may get
// away with is for its client to decide.
std::optional<ParsedHead> parse_response_head(std::string_view text);

// vaultc's own answer, after which it hangs up. `status` is such as "403 Forbidden".
std::string refusing_response(std::string_view status, std::string_view reason);

// Whether more bytes could make `start` the head of a request for a path.
bool may_start_request(std::string_view start);

// For Basic authentication.
std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(const std::string& text);

}  // namespace vaultc::gateway
