#include "base/json_edit.hpp"

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc {
namespace {

constexpr const char* json_space = " \t\r\n";

std::size_t after_json_string(std::string_view text, std::size_t quote) {
  std::size_t at = quote + 1;
  while (text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at + 1;
}

}  // namespace

JsonEditor::JsonEditor(std::string name, std::string text)
    : name_(std::move(name)), text_(std::move(text)), indent_("  ") {
  const std::size_t start = root();
  const std::size_t end = after_value(start);
  const std::size_t first_member = after_space(start + 1);
  const bool is_empty = first_member + 1 >= end;
  if (is_empty || text_.find('\n', start) < end)
    line_break_ = has_text(text_, "\r\n") ? "\r\n" : "\n";
  const std::size_t last_break = text_.rfind('\n', first_member);
  if (!is_empty && last_break != std::string::npos && last_break > start)
    indent_ = text_.substr(last_break + 1, first_member - last_break - 1);
}

std::size_t JsonEditor::root() const {
  return after_space(text_.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::size_t JsonEditor::after_space(std::size_t at) const {
  return std::min(text_.find_first_not_of(json_space, at), text_.size());
}

std::size_t JsonEditor::after_value(std::size_t value) const {
  if (text_[value] == '"') return after_json_string(text_, value);
  if (text_[value] != '{' && text_[value] != '[')
    return std::min(text_.find_first_of(",]} \t\r\n", value), text_.size());
  std::size_t at = value + 1;
  for (int open = 1; open > 0;) {
    const char c = text_[at];
    if (c == '{' || c == '[') ++open;
    if (c == '}' || c == ']') --open;
    at = c == '"' ? after_json_string(text_, at) : at + 1;
  }
  return at;
}

// Of a repeated key, the last holds.
std::optional<std::size_t> JsonEditor::find_member(std::size_t object,
                                                   const std::string& key) const {
  std::optional<std::size_t> found;
  for (std::size_t at = after_space(object + 1); text_[at] == '"';) {
    const std::size_t key_end = after_value(at);
    const std::size_t colon = after_space(key_end);
    const std::size_t value = after_space(colon + 1);
    if (Json::parse(text_.substr(at, key_end - at)) == key) found = value;
    at = after_space(after_value(value));
    if (text_[at] == ',') at = after_space(at + 1);
  }
  return found;
}

std::size_t JsonEditor::find_item(std::size_t list, std::size_t index) const {
  std::size_t at = after_space(list + 1);
  for (; index > 0; --index) at = after_space(after_space(after_value(at)) + 1);
  return at;
}

void JsonEditor::require(std::size_t value, std::string_view empty_form) {
  if (text_[value] == 'n') text_.replace(value, after_value(value) - value, empty_form);
  if (text_[value] == empty_form[0]) return;
  const Source source(name_, text_);
  const auto at = static_cast<std::uint32_t>(value);
  throw Error({.source = &source, .begin = at, .end = at}, ErrorCode::bad_settings,
              empty_form == "[]" ? "this must be a list" : "this must be an object");
}

std::string JsonEditor::new_line(std::size_t depth) const {
  std::string text = line_break_;
  for (std::size_t level = 0; level < depth && !line_break_.empty(); ++level) text += indent_;
  return text;
}

void JsonEditor::add_last(std::size_t container, std::size_t depth, const std::string& label,
                          const Json& value) {
  const std::size_t closer = after_value(container) - 1;
  const std::size_t end_of_last = text_.find_last_not_of(json_space, closer - 1) + 1;
  const bool is_empty = end_of_last == container + 1;

  std::string added = is_empty ? "" : ",";
  const std::string printed = label + dump_json(value, line_break_.empty() ? -1 : 1);
  for (const std::string_view line : split(printed, '\n')) {
    const std::size_t level = line.find_first_not_of(' ');
    added.append(new_line(depth + 1 + level)).append(line.substr(level));
  }
  if (end_of_last == closer && is_empty) added += new_line(depth);
  text_.insert(end_of_last, added);
}

void JsonEditor::add_member(const std::string& key, const Json& value) {
  require(root(), "{}");
  add_last(root(), 0, json_string(key) + ": ", value);
}

void JsonEditor::append(const std::vector<std::string>& keys, const Json& item) {
  std::size_t at = root();
  for (std::size_t depth = 0; depth < keys.size(); ++depth) {
    require(at, "{}");
    if (!find_member(at, keys[depth]))
      add_last(at, depth, json_string(keys[depth]) + ": ", nullptr);
    at = find_member(at, keys[depth]).value();
  }
  require(at, "[]");
  add_last(at, keys.size(), "", item);
}

void JsonEditor::replace(const std::vector<std::string>& keys, const Json& value) {
  std::size_t at = root();
  for (const std::string& key : keys) {
    at = text_[at] == '[' ? find_item(at, parse_number<std::size_t>(key).value())
                          : find_member(at, key).value();
  }
  text_.replace(at, after_value(at) - at, dump_json(value));
}

}  // namespace vaultc
