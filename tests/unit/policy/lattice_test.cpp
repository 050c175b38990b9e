#include <doctest/doctest.h>

#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "load/programs.hpp"
#include "support/random_rules.hpp"

using namespace vaultc;
using policy::Decision;
using policy::Element;

namespace {

// Slow and plain. `skips` lets operands stand between the elements, as a restriction does.
bool naive_match(std::span<const Element> elements, std::span<const std::string> words, bool exact,
                 bool skips, bool at_start = true) {
  if (elements.empty()) return !exact || words.empty();
  const bool is_gap = elements[0].kind == Element::Kind::any_args;
  if (is_gap && naive_match(elements.subspan(1), words, exact, skips, false)) return true;
  if (words.empty()) return false;
  if ((is_gap || (skips && !exact && !at_start)) &&
      naive_match(elements, words.subspan(1), exact, skips, false))
    return true;
  return !is_gap && elements[0].matches(words[0]) &&
         naive_match(elements.subspan(1), words.subspan(1), exact, skips, false);
}

std::optional<Decision> naive_decision(const policy::Policy& policy,
                                       const std::vector<std::string>& words) {
  std::optional<Decision> result;
  for (const policy::CommandRule& rule : policy.commands) {
    const bool restricts = rule.decision != Decision::allow;
    const auto excepts = [&](const policy::Pattern& pattern) {
      return naive_match(pattern.elements, words, false, !restricts);
    };
    if (naive_match(rule.pattern.elements, words, rule.pattern.exact, restricts) &&
        std::ranges::none_of(rule.unless, excepts)) {
      result = strictest(result.value_or(rule.decision), rule.decision);
    }
  }
  return result;
}

}  // namespace

TEST_CASE("the Judge agrees with a naive model, in any order, and a further rule never loosens") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    testing::Dice dice(seed);
    std::vector<std::string> lines = testing::random_rules(dice, 5);
    const std::string text = join(lines, "\n");
    const auto all = load::load_text("p.star", text);
    std::ranges::reverse(lines);
    const auto reversed = load::load_text("p.star", join(lines, "\n"));
    lines.pop_back();
    const auto fewer = load::load_text("p.star", join(lines, "\n"));
    const judge::Judge judge(all->policy(), load::programs(), {});
    const judge::Judge reversed_judge(reversed->policy(), load::programs(), {});
    for (const std::vector<std::string>& words : testing::short_commands()) {
      INFO(text, "\n", join(words, " "));
      const Decision decision = judge.command(words).decision;
      REQUIRE(decision == naive_decision(all->policy(), words).value_or(Decision::prompt));
      REQUIRE(decision == reversed_judge.command(words).decision);
      REQUIRE(decision >= naive_decision(fewer->policy(), words).value_or(Decision::allow));
    }
  }
}
