#pragma once

// Small random command policies, and every short command that could tell two of them apart.

#include <string>
#include <vector>

#include "support/dice.hpp"

namespace vaultc::testing {

inline std::string random_pattern(Dice& dice) {
  std::string pattern = "[" + dice.pick(R"("p"|"p"|"p"|"q"|["p", "q"])");
  for (std::size_t count = dice.below(3); count > 0; --count)
    pattern += ", " + dice.pick(R"("a"|"b"|"a"|"b"|["a", "b"]|any_arg()|any_args())");
  return pattern + "]";
}

inline std::vector<std::string> random_rules(Dice& dice, std::size_t count) {
  std::vector<std::string> lines(count);
  for (std::string& line : lines) {
    line = dice.pick("prefix_rule(|prefix_rule(|exact_rule(");
    line += random_pattern(dice);
    line += ", " + dice.decision();
    line += dice.below(5) == 0 ? ", unless = [" + random_pattern(dice) + "])" : ")";
  }
  return lines;
}

// Up to `limit` of the choices, which `|` separates; a space in one parts its words.
inline std::vector<std::string> random_words(Dice& dice, std::string_view choices,
                                             std::size_t limit) {
  std::vector<std::string> words;
  for (std::size_t count = 1 + dice.below(limit); count > 0; --count) {
    const std::string choice = dice.pick(choices);
    for (const std::string_view word : split_words(choice)) words.emplace_back(word);
  }
  return words;
}

inline std::vector<std::vector<std::string>> short_commands() {
  std::vector<std::vector<std::string>> commands = {{"p"}, {"q"}};
  for (std::size_t at = 0; commands[at].size() < 4; ++at) {
    for (const char* word : {"a", "b", "c"})
      commands.emplace_back(std::vector(commands[at])).emplace_back(word);
  }
  return commands;
}

}  // namespace vaultc::testing
