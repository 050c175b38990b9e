#include "shell/script.hpp"

#include "base/text.hpp"
#include "shell/parser.hpp"

namespace vaultc::shell {

bool Word::may_be(std::string_view value) const {
  if (kind != Kind::one) return kind == Kind::any || value == text;
  return value.size() >= text.size() + suffix.size() && value.starts_with(text) &&
         value.ends_with(suffix);
}

std::vector<Word> known_words(std::span<const std::string> texts) {
  std::vector<Word> words(texts.size());
  std::ranges::transform(texts, words.begin(),
                         [](const std::string& text) { return Word{.text = text}; });
  return words;
}

Script::Script(std::string_view text, std::string_view home, Dialect dialect) {
  Node& root = nodes_.emplace_back();
  if (text.size() > size_limit) {
    doubts_.push_back({texts_.emplace_back(shorten(text)), "is longer than 4 MiB"});
    return;
  }
  const std::string_view own = texts_.emplace_back(text);
  if (contains(own, '\0')) doubts_.push_back({own, "holds a null byte"});
  Parser({*this, home, dialect}, own, 0).parse_or_doubt(root);
}

}  // namespace vaultc::shell
