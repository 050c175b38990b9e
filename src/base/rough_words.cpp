#include "base/rough_words.hpp"

#include <algorithm>
#include <string_view>
#include "base/text.hpp"

namespace vaultc {

std::vector<std::string> rough_words(std::string script) {
  const auto separates = [](char letter) {
    return contains(std::string_view(";&|()'\"`"), letter);
  };
  std::ranges::replace_if(script, separates, ' ');
  const std::vector<std::string_view> words = split_words(script);
  return {words.begin(), words.end()};
}

}  // namespace vaultc
