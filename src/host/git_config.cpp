#include "host/git_config.hpp"

#include "base/text.hpp"

namespace vaultc::host {
namespace {

bool is_config_blank(char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; }
bool is_key_letter(char letter) { return is_letter(letter) || is_digit(letter) || letter == '-'; }
bool starts_comment(char letter) { return letter == '#' || letter == ';'; }

// Git keeps these in C strings.
std::string up_to_nul(const std::string& text) { return text.substr(0, text.find('\0')); }

std::optional<char> escaped_letter(char letter) {
  switch (letter) {
    case 'n': return '\n';
    case 't': return '\t';
    case 'b': return '\b';
    case '\\':
    case '"': return letter;
    default: return std::nullopt;
  }
}

// Each `read_` function says whether what it read was well formed.
class ConfigParser {
 public:
  explicit ConfigParser(std::string_view text) : rest_(text) {
    if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
  }

  GitConfig parse() && {
    while (config_.is_valid && !rest_.empty()) {
      const char letter = take();
      if (letter == '\n' || is_config_blank(letter)) continue;
      if (starts_comment(letter)) {
        skip_line();
      } else if (letter == '[') {
        config_.is_valid = read_header();
      } else {
        config_.is_valid = is_letter(letter) && read_setting(letter);
      }
    }
    return std::move(config_);
  }

 private:
  // CRLF and the end of the text are both a line's end.
  char take() {
    if (rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    if (rest_.empty()) return '\n';
    const char letter = rest_.front();
    rest_.remove_prefix(1);
    return letter;
  }

  void skip_line() {
    while (take() != '\n') continue;
  }

  bool read_header() {
    std::string name;
    char letter = take();
    for (; is_key_letter(letter) || letter == '.'; letter = take()) name += letter;
    name = ascii_lower(name);
    const std::size_t dot = name.find('.');
    section_ = name.substr(0, dot);
    subsection_.reset();
    if (dot != std::string::npos) subsection_ = name.substr(dot + 1);
    if (letter == ']') return !name.empty();
    return is_config_blank(letter) && read_subsection();
  }

  bool read_subsection() {
    char letter = take();
    while (is_config_blank(letter)) letter = take();
    if (letter != '"') return false;
    std::string name = subsection_ ? *subsection_ + "." : "";
    while ((letter = take()) != '"') {
      if (letter == '\\') letter = take();
      if (letter == '\n') return false;
      name += letter;
    }
    subsection_ = std::move(name);
    return take() == ']';
  }

  bool read_setting(char letter) {
    std::string key;
    for (; is_key_letter(letter); letter = take()) key += letter;
    while (letter == ' ' || letter == '\t') letter = take();
    GitSetting setting{.section = section_, .subsection = subsection_, .key = ascii_lower(key)};
    if (letter != '\n') {
      std::string value;
      if (letter != '=' || !read_value(value)) return false;
      setting.value = up_to_nul(value);
    }
    config_.settings.push_back(std::move(setting));
    return true;
  }

  // Blanks inside a value are kept as they are; Git before 2.45 made each a space.
  bool read_value(std::string& value) {
    bool is_quoted = false;
    std::string blanks;  // count only if more follows
    for (char letter = take(); letter != '\n'; letter = take()) {
      if (!is_quoted && is_config_blank(letter)) {
        if (!value.empty()) blanks += letter;
        continue;
      }
      if (!is_quoted && starts_comment(letter)) {
        skip_line();
        return true;
      }
      value += blanks;
      blanks.clear();
      if (letter == '"') {
        is_quoted = !is_quoted;
      } else if (letter != '\\') {
        value += letter;
      } else if (const char next = take(); next != '\n') {
        const std::optional<char> meant = escaped_letter(next);
        if (!meant) return false;
        value += *meant;
      }
    }
    return !is_quoted;
  }

  std::string_view rest_;
  std::string section_;
  std::optional<std::string> subsection_;
  GitConfig config_;
};

}  // namespace

std::string GitSetting::name() const {
  if (subsection) return section + "." + *subsection + "." + key;
  return section.empty() ? key : section + "." + key;
}

GitConfig parse_git_config(std::string_view text) { return ConfigParser(text).parse(); }

}  // namespace vaultc::host
