#include <utf8proc.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "eval/builtins/builtins.hpp"
#include "eval/indexing.hpp"
#include "eval/iteration.hpp"
#include "eval/repr.hpp"

namespace vaultc::eval {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

Value text_value(std::string_view text) { return Value::string(std::string(text)); }

std::u32string characters_of(std::string_view text) {
  spend(text.size());
  std::u32string codes;
  while (!text.empty()) {
    const Character next = first_character(text);
    codes += next.code;
    text.remove_prefix(next.size);
  }
  return codes;
}

utf8proc_category_t category_of(char32_t code) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(code));
}
bool is_upper(char32_t code) {
  return category_of(code) == UTF8PROC_CATEGORY_LU || category_of(code) == UTF8PROC_CATEGORY_LT;
}
bool is_lower(char32_t code) { return category_of(code) == UTF8PROC_CATEGORY_LL; }
bool is_alphabetic(char32_t code) {
  return category_of(code) >= UTF8PROC_CATEGORY_LU && category_of(code) <= UTF8PROC_CATEGORY_LO;
}
bool is_decimal(char32_t code) { return category_of(code) == UTF8PROC_CATEGORY_ND; }
bool is_alphanumeric(char32_t code) { return is_alphabetic(code) || is_decimal(code); }
bool is_blank(char32_t code) {
  constexpr char32_t next_line = 0x85;  // the first that is not ASCII
  if (code < next_line) return code == ' ' || (code >= '\t' && code <= '\r');
  return code == next_line ||
         (category_of(code) >= UTF8PROC_CATEGORY_ZS && category_of(code) <= UTF8PROC_CATEGORY_ZP);
}

std::size_t find_last(std::string_view text, std::string_view part) {
  for (std::size_t end = text.size(); end >= part.size() && end != nowhere; --end) {
    spend(1 + part.size() / 128);
    if (text.substr(0, end).ends_with(part)) return end - part.size();
  }
  return nowhere;
}

// The part of the receiver between two optional character indices; nothing if they are crossed.
std::optional<std::string_view> window(const Call& call, const Value& start, const Value& end) {
  const auto& text = call.receiver.as<Text>();
  const std::size_t from = text.offset_of(bound_index(start, text.length, 0));
  const std::size_t to = text.offset_of(bound_index(end, text.length, text.length));
  if (from > to) return std::nullopt;
  return std::string_view(text.bytes).substr(from, to - from);
}

Value search(Call& call) {
  const auto [part, start, end] = call.unpack({"sub", "start?", "end?"});
  const std::string& wanted = expect_string(part, call.name);
  const std::optional<std::string_view> text = window(call, start, end);
  const std::size_t at = !text                 ? nowhere
                         : call.name[0] == 'r' ? find_last(*text, wanted)
                                               : find_text(*text, wanted);
  if (at == nowhere && call.name.ends_with("index"))
    refuse_value(format_text("the substring {} is not found", brief(part)));
  if (at == nowhere) return Value::integer(-1);
  const std::string_view before(call.receiver.text().data(), text->data() + at);
  spend(before.size() / 32);
  return Value::count(count_characters(before));
}

Value count(Call& call) {
  const auto [part, start, end] = call.unpack({"sub", "start?", "end?"});
  const std::string& wanted = expect_string(part, call.name);
  std::string_view text = window(call, start, end).value_or("");
  spend(text.size() / 32);
  if (wanted.empty()) return Value::count(count_characters(text) + 1);
  std::size_t found = 0;
  for (std::size_t at = 0; (at = find_text(text, wanted)) != nowhere; ++found)
    text.remove_prefix(at + wanted.size());
  return Value::count(found);
}

Value has_affix(Call& call) {
  const auto [affixes, start, end] = call.unpack({"affix", "start?", "end?"});
  const std::string_view text = window(call, start, end).value_or("");
  for (const Value& affix : affixes.is(Kind::tuple) ? elements_of(affixes) : std::vector{affixes}) {
    spend_copying(expect_string(affix, call.name).size());
    if (call.name == "startswith" ? text.starts_with(affix.text()) : text.ends_with(affix.text()))
      return Value::boolean(true);
  }
  return Value::boolean(false);
}

Value remove_affix(Call& call) {
  const auto [given] = call.unpack({"affix"});
  const std::string& affix = expect_string(given, call.name);
  std::string_view text = call.receiver.text();
  if (call.name == "removeprefix" && text.starts_with(affix)) text.remove_prefix(affix.size());
  if (call.name == "removesuffix" && text.ends_with(affix)) text.remove_suffix(affix.size());
  return text_value(text);
}

Value change_case(Call& call) {
  call.take_nothing();
  std::string out;
  bool in_word = false;
  for (const char32_t code : characters_of(call.receiver.text())) {
    const bool raise = call.name == "upper" || (call.name == "title" && !in_word) ||
                       (call.name == "capitalize" && out.empty());
    in_word = is_alphabetic(code);
    const auto point = static_cast<utf8proc_int32_t>(code);
    if (raise && code == U'ß') {
      out += "SS";
    } else {
      append_character(
          out, static_cast<char32_t>(raise ? utf8proc_toupper(point) : utf8proc_tolower(point)));
    }
  }
  return Value::string(std::move(out));
}

template <bool (*test)(char32_t)>
Value all_are(Call& call) {
  call.take_nothing();
  return Value::boolean(truth(call.receiver) &&
                        std::ranges::all_of(characters_of(call.receiver.text()), test));
}

Value has_case(Call& call) {
  call.take_nothing();
  bool any_cased = false;
  bool in_word = false;
  for (const char32_t code : characters_of(call.receiver.text())) {
    const bool wants_upper = call.name == "isupper" || (call.name == "istitle" && !in_word);
    in_word = is_upper(code) || is_lower(code);
    if (in_word && is_upper(code) != wants_upper) return Value::boolean(false);
    any_cased = any_cased || in_word;
  }
  return Value::boolean(any_cased);
}

// Removes characters from one end for as long as `test` holds.
template <typename Test>
std::string_view drop_while(std::string_view text, bool from_end, const Test& test) {
  while (!text.empty()) {
    spend();
    const Character next =
        first_character(text.substr(from_end ? character_start(text, text.size() - 1) : 0));
    if (!test(next.code)) break;
    from_end ? text.remove_suffix(next.size) : text.remove_prefix(next.size);
  }
  return text;
}

Value strip(Call& call) {
  const Value given = call.unpack({"chars?"})[0];
  const std::u32string chars =
      given.is_given() ? characters_of(expect_string(given, call.name)) : U"";
  const auto is_cut = [&](char32_t code) {
    spend(chars.size() / 16);
    return given.is_given() ? contains(chars, code) : is_blank(code);
  };
  std::string_view text = call.receiver.text();
  if (call.name != "rstrip") text = drop_while(text, false, is_cut);
  if (call.name != "lstrip") text = drop_while(text, true, is_cut);
  return text_value(text);
}

const std::string& separator_of(const Value& value, const Call& call) {
  if (expect_string(value, call.name).empty()) refuse_value("the separator is empty");
  return value.text();
}

Value partition(Call& call) {
  const auto [given] = call.unpack({"separator"});
  const std::string& separator = separator_of(given, call);
  const std::string_view text = call.receiver.text();
  const bool from_end = call.name[0] == 'r';
  const std::size_t at = from_end ? find_last(text, separator) : find_text(text, separator);
  if (at == nowhere)
    return Value::tuple(
        {text_value(from_end ? "" : text), text_value(""), text_value(from_end ? text : "")});
  return Value::tuple(
      {text_value(text.substr(0, at)), given, text_value(text.substr(at + separator.size()))});
}

Value split_text(Call& call) {
  const auto [given, most] = call.unpack({"sep?", "maxsplit?"});
  const bool from_end = call.name[0] == 'r';
  std::int64_t splits = most.is_given() ? expect_int(most, "maxsplit") : -1;
  std::string_view text = call.receiver.text();
  Value parts = Value::list({});
  // Moves `length` bytes from the end being split into `parts`, and drops `gap` more.
  const auto take = [&](std::size_t length, std::size_t gap) {
    parts.as<List>().append(text_value(text.substr(from_end ? text.size() - length : 0, length)));
    from_end ? text.remove_suffix(length + gap) : text.remove_prefix(length + gap);
    if (splits > 0) --splits;
  };
  if (given.is_given()) {
    const std::string& separator = separator_of(given, call);
    for (std::size_t at = 0;
         splits != 0 &&
         (at = from_end ? find_last(text, separator) : find_text(text, separator)) != nowhere;) {
      take(from_end ? text.size() - at - separator.size() : at, separator.size());
    }
    take(text.size(), 0);
  }
  while (!(text = drop_while(text, from_end, is_blank)).empty()) {
    take(text.size() - (splits == 0 ? 0 : drop_while(text, from_end, std::not_fn(is_blank)).size()),
         0);
  }
  if (from_end) std::ranges::reverse(parts.items());
  return parts;
}

Value split_lines(Call& call) {
  const auto [keep_ends] = call.unpack({"keepends?"});
  Value lines = Value::list({});
  spend(call.receiver.text().size());
  for (std::string_view text = call.receiver.text(); !text.empty();) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::size_t next =
        std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size());
    lines.as<List>().append(text_value(text.substr(0, truth(keep_ends) ? next : end)));
    text.remove_prefix(next);
  }
  return lines;
}

Value replace(Call& call) {
  const auto [old_value, new_value, most] = call.unpack({"old", "new", "count?"});
  const std::string& old_part = expect_string(old_value, "old");
  const std::string& new_part = expect_string(new_value, "new");
  std::string_view text = call.receiver.text();
  std::string out;
  for (std::int64_t left = most ? expect_int(most, "count") : -1; left != 0;
       left -= left > 0 ? 1 : 0) {
    const std::size_t at = find_text(text, old_part);
    if (at == nowhere) break;
    append_text(out, text.substr(0, at));
    append_text(out, new_part);
    text.remove_prefix(at + old_part.size());
    if (!old_part.empty()) continue;
    if (text.empty()) break;
    out += text.substr(0, first_character(text).size);
    text.remove_prefix(first_character(text).size);
  }
  append_text(out, text);
  return Value::string(std::move(out));
}

Value join_items(Call& call) {
  Iteration items(call.unpack({"iterable"})[0]);
  std::string out;
  std::string_view separator;
  while (const Value item = items.next()) {
    append_text(out, std::exchange(separator, call.receiver.text()));
    append_text(out, expect_string(item, "join"));
  }
  return Value::string(std::move(out));
}

Value elements(Call& call) {
  call.take_nothing();
  Value items = Value::list({}, Kind::elements);
  const bool is_bytes = call.receiver.is(Kind::bytes);
  for (std::string_view text = call.receiver.text(); !text.empty();) {
    spend(2);
    const Character next =
        is_bytes ? Character{static_cast<unsigned char>(text[0])} : first_character(text);
    items.as<List>().append(is_bytes || call.name != "elems"
                                ? Value::integer(next.code)
                                : text_value(text.substr(0, next.size)));
    text.remove_prefix(next.size);
  }
  return items;
}

}  // namespace

std::size_t find_text(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  for (std::size_t at = 0;; ++at) {
    const std::size_t from = std::exchange(at, text.find(part[0], at));
    spend(1 + (std::min(at, text.size()) - from + part.size()) / 128);
    if (at == nowhere || text.substr(at).starts_with(part)) return at;
  }
}

std::span<const NamedCode> string_methods() {
  static constexpr NamedCode methods[] = {{"format", format_method},
                                          {"join", join_items},
                                          {"split", split_text},
                                          {"rsplit", split_text},
                                          {"splitlines", split_lines},
                                          {"startswith", has_affix},
                                          {"endswith", has_affix},
                                          {"removeprefix", remove_affix},
                                          {"removesuffix", remove_affix},
                                          {"replace", replace},
                                          {"count", count},
                                          {"find", search},
                                          {"rfind", search},
                                          {"index", search},
                                          {"rindex", search},
                                          {"strip", strip},
                                          {"lstrip", strip},
                                          {"rstrip", strip},
                                          {"partition", partition},
                                          {"rpartition", partition},
                                          {"capitalize", change_case},
                                          {"lower", change_case},
                                          {"title", change_case},
                                          {"upper", change_case},
                                          {"islower", has_case},
                                          {"istitle", has_case},
                                          {"isupper", has_case},
                                          {"isalnum", all_are<is_alphanumeric>},
                                          {"isalpha", all_are<is_alphabetic>},
                                          {"isdigit", all_are<is_decimal>},
                                          {"isspace", all_are<is_blank>},
                                          {"elems", elements},
                                          {"codepoints", elements}};
  return methods;
}

std::span<const NamedCode> bytes_methods() {
  static constexpr NamedCode methods[] = {{"elems", elements}};
  return methods;
}

}  // namespace vaultc::eval
