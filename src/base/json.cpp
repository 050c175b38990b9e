#include "base/json.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc {

std::string dump_json(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string json_string(std::string_view text) {
  const auto needs_care = [](unsigned char c) { return c < ' ' || c > '~' || c == '\\'; };
  return std::ranges::any_of(text, needs_care) ? dump_json(text)
                                               : '"' + replace_all(text, "\"", "\\\"") + '"';
}

Json parse_json(std::string_view text, const std::string& name) {
  // An ordered object finds a key by scanning, so the number of keys is capped too.
  constexpr int depth_limit = 100;
  constexpr int key_limit = 20'000;
  int keys = 0;
  const auto within_limits = [&](int depth, Json::parse_event_t event, const Json&) {
    if (depth > depth_limit || (event == Json::parse_event_t::key && ++keys > key_limit)) {
      throw file_error(name, "limit", "JSON may nest 100 deep and hold 20,000 keys");
    }
    return true;
  };
  try {
    return Json::parse(text, within_limits);
  } catch (const Json::parse_error& error) {
    const Source source(name, std::string(text));
    const auto at = static_cast<std::uint32_t>(std::min(error.byte - 1, text.size()));
    const std::string_view reason = error.what();
    throw Error({&source, at, at}, "bad-json", shorten(reason.substr(reason.find(": ") + 2)));
  } catch (const Json::out_of_range&) {
    throw file_error(name, "bad-json", "a number is too large");
  }
}

}  // namespace vaultc
