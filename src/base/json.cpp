#include "base/json.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc {

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) {
  std::string out;
  append_json_string(out, text);
  return out;
}

void append_json_string(std::string& out, std::string_view text) {
  const auto needs_care = [](unsigned char c) { return c < ' ' || c > '~' || c == '\\'; };
  if (std::ranges::any_of(text, needs_care)) {
    out += dump_json(text);
    return;
  }
  out += '"';
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos;
       text.remove_prefix(quote + 1))
    out.append(text.substr(0, quote)).append("\\\"");
  out.append(text) += '"';
}

Json parse_json(std::string_view text, const std::string& name) {
  // An ordered object finds a key by scanning, so the number of keys is capped too.
  constexpr int depth_limit = 100;
  constexpr int key_limit = 20'000;
  int keys = 0;
  const auto within_limits = [&](int depth, Json::parse_event_t event, const Json&) {
    if (depth > depth_limit || (event == Json::parse_event_t::key && ++keys > key_limit)) {
      throw file_error(name, ErrorCode::limit, "JSON may nest 100 deep and hold 20,000 keys");
    }
    return true;
  };
  const auto fault_at = [&](std::size_t offset, std::string message) {
    const Source source(name, std::string(text));
    const auto at = static_cast<std::uint32_t>(std::min(offset, text.size()));
    return Error({.source = &source, .begin = at, .end = at}, ErrorCode::bad_json,
                 std::move(message));
  };
  // The parser would take it for the end, and drop what follows.
  if (const std::size_t null = text.find('\0'); null != std::string_view::npos)
    throw fault_at(null, "JSON cannot hold a null byte; if this file is UTF-16, save it as UTF-8");
  try {
    return Json::parse(text, within_limits);
  } catch (const Json::parse_error& error) {
    const std::string_view reason = error.what();
    throw fault_at(error.byte - 1, shorten(reason.substr(reason.find(": ") + 2)));
  } catch (const Json::out_of_range& error) {
    const std::vector<std::string_view> parts = split(error.what(), '\'');  // it quotes the number
    throw fault_at(parts.size() > 1 ? text.find(parts[1]) : 0, "a number is too large");
  }
}

}  // namespace vaultc
