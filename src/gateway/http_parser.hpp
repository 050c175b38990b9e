#pragma once

// HTTP/1 syntax, as Boost.Beast reads it. Only http_parser.cpp sees Beast, which is slow to
// compile, and it includes nothing else of ours, so it is seldom compiled again.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::gateway {

inline constexpr std::string_view end_of_line = "\r\n";
inline constexpr std::string_view end_of_head = "\r\n\r\n";

struct Field {
  std::string name;
  std::string value;
};

struct ParsedHead {
  std::string method;  // of a request
  std::string target;
  int status = 0;               // of a response
  bool is_old_version = false;  // HTTP/1.0
  std::vector<Field> fields;
  bool is_chunked = false;
  std::optional<std::uint64_t> length;
};

enum class MessageKind : std::uint8_t { request, response };

// `text` is a whole head, with its `end_of_head`. Nothing if it is malformed.
std::optional<ParsedHead> parse_head(MessageKind kind, std::string_view text);

// Reads a body that comes in chunks.
class ChunkParser {
 public:
  struct Step {
    std::size_t consumed = 0;  // none if it needs more
    std::string_view data;     // what of that was a chunk's content
    bool is_malformed = false;
  };

  ChunkParser();
  ChunkParser(ChunkParser&&) noexcept;
  ChunkParser& operator=(ChunkParser&&) noexcept;
  ~ChunkParser();

  // What it did not consume must be offered again.
  Step take(std::string_view bytes);
  bool is_inside_chunk() const;
  bool is_done() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace vaultc::gateway
