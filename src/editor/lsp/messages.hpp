#pragma once

// JSON-RPC's messages, framed and ready to send, and the parts that many of them have.

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json_fwd.hpp"
#include "editor/lsp/positions.hpp"

namespace vaultc::editor {

enum class Refusal : std::int32_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  server_not_initialized = -32002,
  request_cancelled = -32800,
  request_failed = -32803,
};

enum class MessageType : std::uint8_t { error = 1, warning = 2, info = 3 };

// An editor passes on what a file holds, even bytes that are not UTF-8 and halves of surrogate
// pairs. Those do not fail the message, and `text_in` gives each as one such byte. Throws for other
// faults, with "message" as their file.
Json parse_message(std::string_view body);
// The field `text` of a part of such a message. Throws a JSON exception if it has none.
std::string text_in(const Json& part);

// So that a loaded file that Git or another program changes is noticed.
bool offers_to_watch_files(const Json& initialize);
std::string request_to_watch_files();

std::string response(const Json& id, Json result);
std::string refusal(const Json& id, Refusal code, std::string_view message);
std::string notification(std::string_view method, Json params);

// Throws a JSON exception for what is no position.
std::uint32_t offset_at(const Lines& lines, const Json& position);
Json range_json(const Lines& lines, std::uint32_t begin, std::uint32_t end);

}  // namespace vaultc::editor
