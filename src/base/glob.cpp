#include "base/glob.hpp"

#include "base/text.hpp"

namespace vaultc {
namespace {

// The length of the class that `glob` starts with, brackets included; 0 if it is not closed.
std::size_t class_length(std::string_view glob) {
  const std::size_t first = glob.size() > 1 && (glob[1] == '!' || glob[1] == '^') ? 2 : 1;
  const std::size_t close = glob.find(']', first + 1);
  return close == std::string_view::npos ? 0 : close + 1;
}

bool class_contains(std::string_view members, char32_t code) {
  const bool negated = members[0] == '!' || members[0] == '^';
  if (negated) members.remove_prefix(1);
  while (!members.empty()) {
    const Character low = first_character(members);
    Character high = low;
    members.remove_prefix(low.size);
    if (members.size() > 1 && members[0] == '-') {
      high = first_character(members.substr(1));
      members.remove_prefix(1 + high.size);
    }
    if (low.code <= code && code <= high.code) return !negated;
  }
  return negated;
}

// Takes one item other than `*` from `glob`, and what it matches from `text`.
bool take_item(std::string_view& glob, std::string_view& text) {
  const std::size_t length = glob[0] == '[' ? class_length(glob) : 0;
  if (glob[0] == '?' || length > 0) {
    const Character next = first_character(text);
    if (length > 0 && !class_contains(glob.substr(1, length - 2), next.code)) return false;
    glob.remove_prefix(std::max<std::size_t>(length, 1));
    text.remove_prefix(next.size);
    return true;
  }
  const std::size_t literal = glob[0] == '\\' && glob.size() > 1 ? 1 : 0;
  if (glob[literal] != text[0]) return false;
  glob.remove_prefix(literal + 1);
  text.remove_prefix(1);
  return true;
}

std::string escape_each(std::string_view text, std::string_view special) {
  std::string out;
  for (char c : text) {
    if (contains(special, c)) out += '\\';
    out += c;
  }
  return out;
}

}  // namespace

bool has_wildcard(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

bool glob_matches(std::string_view glob, std::string_view text) {
  // Only the latest `*` is ever revisited, which bounds the work by the product of the lengths.
  std::optional<std::string_view> after_star;
  std::string_view retry;
  while (!text.empty()) {
    if (glob.starts_with('*')) {
      glob.remove_prefix(1);
      if (glob.empty()) return true;
      after_star = glob;
      retry = text;
    } else if (glob.empty() || !take_item(glob, text)) {
      if (!after_star) return false;
      retry.remove_prefix(first_character(retry).size);
      glob = *after_star;
      text = retry;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

std::string glob_escape(std::string_view text) { return escape_each(text, "*?[\\"); }

std::string glob_sample(std::string_view glob) {
  std::string out;
  for (std::size_t at = 0; at < glob.size(); ++at) {
    const std::size_t length = glob[at] == '[' ? class_length(glob.substr(at)) : 0;
    if (length > 0) {
      out += class_contains(glob.substr(at + 1, length - 2), 'x') ? 'x'
             : glob[at + 1] == '!'                                ? '_'
                                                                  : glob[at + 1];
      at += length - 1;
    } else {
      out += glob[at] == '*' || glob[at] == '?'         ? 'x'
             : glob[at] == '\\' && at + 1 < glob.size() ? glob[++at]
                                                        : glob[at];
    }
  }
  return out;
}

std::string regex_escape(std::string_view text) { return escape_each(text, ".^$*+?()[]{}|\\"); }

std::string component_regex(std::string_view glob) {
  std::string out;
  for (std::size_t at = 0; at < glob.size(); ++at) {
    const std::size_t length = glob[at] == '[' ? class_length(glob.substr(at)) : 0;
    if (glob[at] == '*' || glob[at] == '?') {
      out += glob[at] == '*' ? "[^/]*" : "[^/]";
    } else if (length > 0) {
      std::string members(glob.substr(at + 1, length - 2));
      if (members[0] == '!' || members[0] == '^') {
        members[0] = '^';
        members.insert(members.size() - (members.ends_with('-') ? 1 : 0), "/");
      }
      out += "[" + members + "]";
      at += length - 1;
    } else {
      if (glob[at] == '\\' && at + 1 < glob.size()) ++at;
      out += regex_escape(glob.substr(at, 1));
    }
  }
  return out;
}

}  // namespace vaultc
