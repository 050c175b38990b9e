#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace vaultc::policy {

// A `glob()` or `regex()`; either must match a whole word.
class Wildcard {
 public:
  enum class Kind : std::uint8_t { glob, regex };

  static Wildcard glob(std::string text);
  // Throws an Error with no location if RE2 refuses it.
  static Wildcard regex(std::string text);

  Kind kind() const { return kind_; }
  const std::string& text() const { return text_; }
  bool matches(std::string_view word) const;
  std::string call_text() const;              // as Starlark
  std::optional<std::string> sample() const;  // a word that it matches, if one is easy to find
  std::size_t weight() const;                 // roughly, in bytes

  bool operator==(const Wildcard& other) const {
    return kind_ == other.kind_ && text_ == other.text_;
  }

 private:
  Kind kind_ = Kind::glob;
  std::string text_;
  std::shared_ptr<const re2::RE2> compiled_;
};

struct Element {
  enum class Kind : std::uint8_t { one_of, any_arg, any_args };

  Kind kind = Kind::one_of;
  std::vector<std::string> literals;  // in written order, repeats kept
  std::vector<Wildcard> wildcards;

  static Element literal(std::string word);
  // Whether it can stand for this one word.
  bool matches(std::string_view word, bool ignore_case = false) const;
  std::string text() const;

  bool operator==(const Element&) const = default;
};

struct Pattern {
  std::vector<Element> elements;  // never empty
  bool exact = false;             // the whole command must match, not only its start
  bool ignore_case = false;       // `canonical_matching`

  // Word for word, with no knowledge of programs.
  bool matches(std::span<const std::string> words) const;
  // The same for `count` words that only `fits(element, index)` knows.
  template <typename Fits>
  bool matches_each(std::size_t count, const Fits& fits) const {
    // Only the latest `any_args` is ever revisited, as with a glob's `*`.
    std::size_t element = 0;
    std::size_t retry_element = 0;
    for (std::size_t word = 0, retry_word = 0;
         element < elements.size() || (exact && word < count);) {
      if (element < elements.size() && elements[element].kind == Element::Kind::any_args) {
        retry_element = ++element;
        retry_word = word;
      } else if (element < elements.size() && word < count && fits(elements[element], word)) {
        ++element;
        ++word;
      } else if (retry_element > 0 && retry_word < count) {
        element = retry_element;
        word = ++retry_word;
      } else {
        return false;
      }
    }
    return true;
  }
  // Whether one of its literals is `word`.
  bool spells(std::string_view word) const;
  // As a Starlark list.
  std::string text() const;

  bool operator==(const Pattern&) const = default;
};

}  // namespace vaultc::policy
