#include "editor/lsp/messages.hpp"

#include <algorithm>

#include "base/json.hpp"
#include "base/text.hpp"
#include "editor/lsp/framing.hpp"

namespace vaultc::editor {
namespace {

// U+FFFF, which Unicode keeps for a program's own use.
constexpr std::string_view broken_character = "\xEF\xBF\xBF";
constexpr std::size_t unit_escape_size = 6;

enum class Surrogate : std::uint8_t { none, high, low };

// Of an escape such as `\ud83d` at the start of `text`.
Surrogate surrogate_at(std::string_view text) {
  constexpr unsigned first_high = 0xD800;
  constexpr unsigned first_low = 0xDC00;
  constexpr unsigned last_low = 0xDFFF;
  if (!text.starts_with("\\u") || text.size() < unit_escape_size) return Surrogate::none;
  const unsigned unit = parse_number<unsigned>(text.substr(2, 4), 16).value_or(0);
  if (unit < first_high || unit > last_low) return Surrogate::none;
  return unit < first_low ? Surrogate::high : Surrogate::low;
}

std::string with_broken_characters_marked(std::string_view rest) {
  std::string marked;
  while (!rest.empty()) {
    const Character next = first_character(rest);
    const Surrogate half = surrogate_at(rest);
    const bool is_pair =
        half == Surrogate::high && surrogate_at(rest.substr(unit_escape_size)) == Surrogate::low;
    std::size_t size = rest.starts_with("\\\\") ? 2 : next.size;
    if (half != Surrogate::none) size = (is_pair ? 2 : 1) * unit_escape_size;
    const bool is_whole = next.valid && (half == Surrogate::none || is_pair);
    marked += is_whole ? rest.substr(0, size) : broken_character;
    rest.remove_prefix(size);
  }
  return marked;
}

}  // namespace

Json parse_message(std::string_view body) {
  const bool is_plain = is_utf8(body) && !has_text(body, "\\ud") && !has_text(body, "\\uD");
  return is_plain ? parse_json(body, "message")
                  : parse_json(with_broken_characters_marked(body), "message");
}

std::string text_in(const Json& part) {
  return replace_all(part.at("text").get_ref<const std::string&>(), broken_character, "\xFF");
}

bool offers_to_watch_files(const Json& initialize) {
  const Json::json_pointer offer(
      "/params/capabilities/workspace/didChangeWatchedFiles/dynamicRegistration");
  return initialize.contains(offer) && initialize.at(offer) == true;
}

std::string request_to_watch_files() {
  const Json watcher = {{"globPattern", "**/*.{star,rules}"}};
  const Json registration = {{"id", "policy-files"},
                             {"method", "workspace/didChangeWatchedFiles"},
                             {"registerOptions", {{"watchers", Json::array({watcher})}}}};
  return framed(dump_json({{"jsonrpc", "2.0"},
                           {"id", "watch"},
                           {"method", "client/registerCapability"},
                           {"params", {{"registrations", Json::array({registration})}}}}));
}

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
