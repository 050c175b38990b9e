#include "policy/pattern.hpp"

#include <re2/re2.h>

#include "base/diagnostic.hpp"
#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::policy {

Wildcard Wildcard::glob(std::string text) {
  Wildcard made;
  made.text_ = std::move(text);
  return made;
}

Wildcard Wildcard::regex(std::string text) {
  re2::RE2::Options options;
  options.set_log_errors(false);
  options.set_dot_nl(true);
  options.set_max_mem(1 << 20);
  Wildcard made;
  made.kind_ = Kind::regex;
  made.compiled_ = std::make_shared<re2::RE2>(text, options);
  if (!made.compiled_->ok())
    throw Error(ErrorCode::bad_regex,
                "RE2 refuses this expression: " + shorten(made.compiled_->error()));
  made.text_ = std::move(text);
  return made;
}

std::size_t Wildcard::weight() const {
  return text_.size() +
         (compiled_ ? 2000 + static_cast<std::size_t>(compiled_->ProgramSize()) * 64 : 0);
}

bool Wildcard::matches(std::string_view word) const {
  if (!compiled_) return glob_matches(text_, word);
  // To RE2 a byte that is not UTF-8 matches nothing, which would let a word slip past `.*`.
  const std::string escaped = is_utf8(word) ? "" : printable(word);
  const std::string_view text = escaped.empty() ? word : escaped;
  // RE2's type for text differs between its releases, and not all take a std::string_view.
  return re2::RE2::FullMatch({text.data(), text.size()}, *compiled_);
}

std::optional<std::string> Wildcard::sample() const {
  std::vector<std::string> guesses = {glob_sample(text_)};
  if (std::string low, high; compiled_ && compiled_->PossibleMatchRange(&low, &high, 64)) {
    const std::string plain = replace_all(low, {"\0", 1}, "x");
    guesses = {plain, plain + "x", plain + "0", high};
  }
  const auto found = std::ranges::find_if(
      guesses, [&](const std::string& guess) { return is_utf8(guess) && matches(guess); });
  return found == guesses.end() ? std::nullopt : std::optional(*found);
}

std::string Wildcard::call_text() const {
  return (kind_ == Kind::glob ? "glob(" : "regex(") + starlark_quote(text_) + ")";
}

Element Element::literal(std::string word) {
  Element element;
  element.literals.push_back(std::move(word));
  return element;
}

bool Element::matches(std::string_view word, bool ignore_case) const {
  if (kind != Kind::one_of || contains(literals, word)) return true;
  if (std::ranges::any_of(wildcards,
                          [&](const Wildcard& wildcard) { return wildcard.matches(word); }))
    return true;
  return ignore_case && std::ranges::find(literals, fold_case(word), fold_case) != literals.end();
}

std::string Element::text() const {
  if (kind != Kind::one_of) return kind == Kind::any_arg ? "any_arg()" : "any_args()";
  std::vector<std::string> choices(literals.size());
  std::ranges::transform(literals, choices.begin(), starlark_quote);
  for (const Wildcard& wildcard : wildcards) choices.push_back(wildcard.call_text());
  return choices.size() == 1 ? choices[0] : "[" + join(choices, ", ") + "]";
}

bool Pattern::matches(std::span<const std::string> words) const {
  return matches_each(words.size(), [&](const Element& element, std::size_t at) {
    return element.matches(words[at], ignore_case);
  });
}

bool Pattern::spells(std::string_view word) const {
  return std::ranges::any_of(
      elements, [&](const Element& element) { return contains(element.literals, word); });
}

std::string Pattern::text() const {
  std::vector<std::string> parts(elements.size());
  std::ranges::transform(elements, parts.begin(), &Element::text);
  return "[" + join(parts, ", ") + "]";
}

}  // namespace vaultc::policy
