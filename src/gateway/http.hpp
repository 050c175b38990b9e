#pragma once

// Plain HTTP requests, as far as passing one on needs them.
//
// The user's proxy goes wherever a request tells it to, so it must see exactly the one request
// that was judged. Heads are therefore read strictly and written afresh, and the end of the body
// is found here: whatever follows could be a request for another host.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::gateway {

inline constexpr std::uint16_t http_port = 80;
inline constexpr std::uint16_t https_port = 443;
inline constexpr std::string_view end_of_head = "\r\n\r\n";

class RequestBody {
 public:
  static RequestBody of_size(std::uint64_t size);
  static RequestBody in_chunks();

  // The start of `bytes` that belongs to the body. Anything irregular ends it.
  std::string_view take(std::string_view bytes);

 private:
  enum class Part : std::uint8_t { size_line, data, end_of_chunk, end_of_last_chunk, over };

  bool take_line_byte(char byte);

  Part part_ = Part::over;
  bool is_chunked_ = false;
  std::uint64_t data_left_ = 0;
  std::string line_;
};

struct RequestHead {
  struct Field {
    std::string name;
    std::string value;
  };

  std::string method;
  std::string target;
  std::string version;
  std::vector<Field> fields;

  // `text` stops before `end_of_head`.
  static std::optional<RequestHead> parse(std::string_view text);

  bool wants_upgrade() const;
  // Nothing if two readers could disagree about where it ends.
  std::optional<RequestBody> body() const;
  // For a connection that carries no other request. `more_fields` are whole lines.
  std::string rewritten(std::string_view new_target, std::string_view host,
                        std::string_view more_fields = {}) const;
};

// Whether more bytes could make `start` the head of a request for a path.
bool may_start_request(std::string_view start);

}  // namespace vaultc::gateway
