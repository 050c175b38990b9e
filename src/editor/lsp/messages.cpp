#include "editor/lsp/messages.hpp"

#include "base/json.hpp"
#include "editor/lsp/framing.hpp"

namespace vaultc::editor {

std::string response(const Json& id, Json result) {
  return framed(dump_json({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}}));
}

std::string refusal(const Json& id, Refusal code, std::string_view message) {
  const Json error = {{"code", code}, {"message", message}};
  return framed(dump_json({{"jsonrpc", "2.0"}, {"id", id}, {"error", error}}));
}

std::string notification(std::string_view method, Json params) {
  return framed(dump_json({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}}));
}

std::uint32_t offset_at(const Lines& lines, const Json& position) {
  const auto number = [&](const char* key) {
    constexpr double largest = 1e12;
    return static_cast<std::int64_t>(std::clamp(position.at(key).get<double>(), -1.0, largest));
  };
  return lines.offset_of({.line = number("line"), .character = number("character")});
}

Json range_json(const Lines& lines, std::uint32_t begin, std::uint32_t end) {
  const auto position_json = [&](std::uint32_t offset) {
    const TextPosition position = lines.position_of(offset);
    return Json{{"line", position.line}, {"character", position.character}};
  };
  return {{"start", position_json(begin)}, {"end", position_json(end)}};
}

}  // namespace vaultc::editor
