#include "agents/patches.hpp"

#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

constexpr std::string_view headers[] = {
    "*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"};

// What Rust and JavaScript trim from a line, beyond ASCII's white space.
bool is_wide_space(char32_t code) {
  constexpr std::u32string_view singles = U"\u0085\u00A0\u1680\u2028\u2029\u202F\u205F\u3000\uFEFF";
  return contains(singles, code) || (code >= U'\u2000' && code <= U'\u200A');
}

std::string_view trim_all_space(std::string_view text) {
  std::size_t start = text.size();
  std::size_t end = start;
  for (std::size_t at = 0; at < text.size();) {
    const Character character = first_character(text.substr(at));
    if (!contains(std::u32string_view(U" \t\r\v\f"), character.code) &&
        !is_wide_space(character.code)) {
      start = std::min(start, at);
      end = at + character.size;
    }
    at += character.size;
  }
  return text.substr(start, end - start);
}

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return true;
}

struct PlainWord {
  std::string_view value;
  bool is_quoted = false;
};

// One in which the shell expands nothing.
std::optional<PlainWord> take_word(std::string_view& text) {
  const bool is_quoted = text.starts_with('\'') || text.starts_with('"');
  const std::size_t end = is_quoted ? text.find(text[0], 1) : text.find_first_of(" \n");
  if (end == std::string_view::npos) return std::nullopt;
  const std::string_view value = is_quoted ? text.substr(1, end - 1) : text.substr(0, end);
  const bool expands = is_quoted ? text[0] == '"' && value.find_first_of("$`\\") != value.npos
                                 : shell_quote(value) != value;
  if (expands) return std::nullopt;
  take(text, text.substr(0, is_quoted ? end + 1 : end));
  return PlainWord{.value = value, .is_quoted = is_quoted};
}

// `text` follows the `<<`, and must end where the document does.
std::optional<std::string_view> here_document(std::string_view text) {
  const std::optional<PlainWord> mark = take_word(text);
  if (!mark || !is_identifier(mark->value) || !text.starts_with('\n')) return std::nullopt;
  const std::string lines = std::string(text) + "\n";
  const std::size_t end = lines.find("\n" + std::string(mark->value) + "\n");
  if (end == std::string::npos || end + 1 + mark->value.size() != text.size()) return std::nullopt;
  const std::string_view body = text.substr(0, end);
  if (!mark->is_quoted && body.find_first_of("$`\\") != body.npos) return std::nullopt;
  return body;
}

}  // namespace

std::vector<std::string> paths_in_patch(std::string_view patch) {
  std::vector<std::string> paths;
  for (const std::string_view written : split(patch, '\n')) {
    if (!has_text(written, "*** ")) continue;
    const std::string_view line = trim_all_space(written);
    for (const std::string_view header : headers) {
      if (!line.starts_with(header)) continue;
      // The readers differ in how much they trim, so each way counts.
      std::string_view rest = line.substr(header.size());
      paths.emplace_back(trim_all_space(rest));
      if (rest.starts_with(' ')) rest.remove_prefix(1);
      if (rest != paths.back()) paths.emplace_back(rest);
    }
  }
  std::erase(paths, "");
  return paths;
}

std::optional<std::vector<std::string>> paths_in_patch_command(std::string_view script) {
  std::string_view rest = trim(script);
  std::optional<PlainWord> folder;
  if (take(rest, "cd ")) {
    folder = take_word(rest);
    if (!folder || folder->value.starts_with('-') || !take(rest, "&&")) return std::nullopt;
  }
  if (!take(rest, "apply_patch") && !take(rest, "applypatch")) return std::nullopt;
  const std::optional<std::string_view> patch =
      take(rest, "<<") ? here_document(rest) : std::nullopt;
  if (!patch) return std::nullopt;
  std::vector<std::string> paths = paths_in_patch(*patch);
  for (std::string& path : paths) {
    if (folder && !is_absolute(path)) path = child_path(folder->value, path);
  }
  return paths.empty() ? std::nullopt : std::optional(std::move(paths));
}

}  // namespace vaultc::agents
