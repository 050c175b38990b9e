#include "load/argument.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/repr.hpp"
#include "load/rule_builtins.hpp"

namespace vaultc::load {
namespace {

using eval::Kind;

// As Codex splits an example: quotes, backslashes and comments count, operators do not.
std::optional<std::vector<std::string>> split_example(std::string_view text) {
  std::vector<std::string> words;
  char quote = 0;
  bool in_word = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n' || (c == '#' && !in_word))) {
      if (c == '#') at = std::min(text.find('\n', at), text.size());
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
      continue;
    }
    if (c == '\\' && quote != '\'') {
      if (++at == text.size()) return std::nullopt;
      c = text[at];
      if (c == '\n') continue;
      if (quote == '"' && !contains(std::string_view("$`\"\\"), c)) words.back() += '\\';
    }
    words.back() += c;
  }
  return quote == 0 ? std::optional(std::move(words)) : std::nullopt;
}

void add_alternative(policy::Element& element, const Argument& choice) {
  if (choice.value.is(Kind::string)) return element.literals.push_back(choice.string());
  if (!choice.value.is(Kind::native) || choice.value.as<ElementValue>().element.wildcards.empty()) {
    choice.refuse(
        ErrorCode::bad_pattern,
        format_text("holds {} where a string, glob() or regex() belongs", brief(choice.value)));
  }
  element.wildcards.push_back(choice.value.as<ElementValue>().element.wildcards[0]);
  eval::keep(sizeof(policy::Wildcard) + element.wildcards.back().text().size());
}

}  // namespace

void Argument::refuse(ErrorCode code, std::string_view problem, std::string fix) const {
  throw Error(span(), code, format_text("`{}` {}", name, problem), std::move(fix));
}

const std::string& Argument::string() const {
  if (!value.is(Kind::string))
    refuse(ErrorCode::bad_type, format_text("must be a string, not {}", brief(value)));
  eval::keep(value.text().size() + 64);  // the policy keeps a copy
  return value.text();
}

bool Argument::boolean() const {
  if (!value.is(Kind::boolean))
    refuse(ErrorCode::bad_type, format_text("must be True or False, not {}", brief(value)));
  return truth(value);
}

std::vector<Argument> Argument::list() const {
  std::vector<Argument> items;
  if (!*this) return items;
  if (value.is(Kind::string)) {
    const std::string text = shorten(value.text(), 100);
    const std::vector<std::string_view> words = name == "pattern" || name == "when"
                                                    ? split_words(text)
                                                    : std::vector<std::string_view>{text};
    refuse(ErrorCode::string_for_list, "must be a list, not a string",
           "write " + starlark_list(std::vector<std::string>(words.begin(), words.end())));
  }
  if (!value.is(Kind::list))
    refuse(ErrorCode::bad_type, format_text("must be a list, not {}", brief(value)),
           value.is(Kind::tuple) ? "use `[` and `]`" : "");
  eval::spend(value.items().size());
  eval::require_room(value.items().size(), sizeof(Argument));
  items.reserve(value.items().size());
  for (const eval::Value& item : value.items()) items.push_back(part(item));
  return items;
}

std::vector<Argument> Argument::one_or_list() const {
  if (!value.is_sequence()) return {*this};
  if (!truth(value)) refuse(ErrorCode::bad_value, "cannot be an empty list");
  return list();
}

std::size_t Argument::choice(std::span<const std::string_view> choices) const {
  const auto found = std::ranges::find(choices, string());
  if (found != choices.end()) return found - choices.begin();
  std::string fix = suggest(value.text(), choices);
  if (fix.empty() && choices.size() < 10)
    fix = "use one of " + starlark_list(std::vector<std::string>(choices.begin(), choices.end()));
  refuse(ErrorCode::bad_value, "cannot be " + brief(value), fix);
}

policy::Decision Argument::decision() const {
  if (!*this) return policy::Decision::allow;
  if (const auto parsed = access::parse_decision(string())) return *parsed;
  constexpr std::string_view names[] = {"allow", "prompt", "forbidden"};
  return static_cast<policy::Decision>(choice(names));
}

policy::Pattern Argument::pattern() const {
  policy::Pattern made;
  const std::vector<Argument> items = list();
  if (items.empty()) refuse(ErrorCode::bad_pattern, "cannot be empty");
  if (items.size() > pattern_length_limit)
    refuse(ErrorCode::limit, format_text("has more than {} elements", pattern_length_limit));
  eval::keep(items.size() * sizeof(policy::Element));
  made.elements.resize(items.size());
  for (std::size_t at = 0; at < items.size(); ++at) {
    const eval::Value& item = items[at].value;
    if (item.is(Kind::native) && item.as<ElementValue>().element.wildcards.empty()) {
      made.elements[at].kind = item.as<ElementValue>().element.kind;
    } else if (!item.is(Kind::list)) {
      add_alternative(made.elements[at], items[at]);
    } else {
      if (!truth(item)) refuse(ErrorCode::bad_pattern, "holds an empty list of alternatives");
      made.elements[at].literals.reserve(item.items().size());
      for (const eval::Value& choice : item.items())
        add_alternative(made.elements[at], part(choice));
    }
  }
  // Even an open pattern starts with one program.
  if (made.elements[0].kind == policy::Element::Kind::any_args)
    made.elements.insert(made.elements.begin(), {policy::Element::Kind::any_arg});
  return made;
}

std::vector<std::string> Argument::command() const {
  std::vector<std::string> words;
  if (value.is(Kind::string)) {
    eval::require_room(value.text().size(), 16);
    auto split = split_example(string());
    if (!split)
      refuse(ErrorCode::bad_example,
             format_text("holds {}, in which a quote is never closed", brief(value)));
    words = std::move(*split);
    eval::keep(words.size() * sizeof(std::string));
  } else {
    for (const Argument& word : list()) words.push_back(word.string());
  }
  if (words.empty()) refuse(ErrorCode::bad_example, "holds an empty command");
  return words;
}

access::HostPattern Argument::host() const {
  if (const auto parsed = access::HostPattern::parse(trim(string()))) return *parsed;
  refuse(ErrorCode::bad_host, "cannot be " + brief(value),
         has_text(value.text(), "://") ? "give the host alone, with no scheme or path"
                                       : "use a name, *.name, an address, a CIDR block or *");
}

access::Ports Argument::ports() const {
  access::Ports ports;
  if (value.is(Kind::string) && value.text() == "*") return ports;
  for (const Argument& item : one_or_list()) {
    const std::string text = item.value.is(Kind::integer) ? brief(item.value) : item.string();
    const auto first = access::parse_port(text.substr(0, text.find('-')));
    const auto last = access::parse_port(text.substr(text.find('-') + 1));
    if (!first || !last || *first > *last)
      refuse(ErrorCode::bad_port, "cannot be " + brief(item.value),
             "use 1 to 65535, \"8000-8100\", a list of those, or \"*\"");
    ports.ranges.push_back({*first, *last});
  }
  return ports;
}

access::Access Argument::access() const {
  constexpr std::string_view names[] = {"read", "write", "execute", "connect"};
  return static_cast<access::Access>(choice(names));
}

std::string Argument::path() const {
  constexpr std::size_t length_limit = 4096;
  const std::string& text = string();
  if (text.empty() || text.size() > length_limit || contains(text, '\0'))
    refuse(ErrorCode::bad_path, "must be a path of 1 to 4,096 bytes with no null byte");
  if (text.size() > 2 && text[1] == ':' &&
      text.find_first_of("\a\b\f\n\r\t\v") != std::string::npos) {
    refuse(ErrorCode::bad_escape, "holds a control character that a backslash made",
           "in a Windows path, write `/` or `\\\\`");
  }
  const std::string_view first = std::string_view(text).substr(0, text.find_first_of("/\\"));
  if ((first.starts_with('~') && first != "~") ||
      (first.starts_with('$') && !is_identifier(first.substr(1)))) {
    refuse(ErrorCode::bad_path, "cannot start with " + starlark_quote(first),
           "start with `~/`, `$NAME/`, `/` or `./`");
  }
  const std::size_t wildcard = text.find_first_of("*?[");
  if (wildcard != std::string::npos &&
      contains(split(std::string_view(text).substr(wildcard), '/'), ".."))
    refuse(ErrorCode::bad_path, "cannot have `..` after a wildcard");
  return text;
}

}  // namespace vaultc::load
