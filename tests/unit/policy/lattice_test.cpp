#include <doctest/doctest.h>

#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "support/random_rules.hpp"

using namespace vaultc;
using policy::Decision;
using policy::Element;
using policy::Standing;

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
  for (unsigned seed = 0; seed < testing::rounds(150); ++seed) {
    testing::Dice dice(seed);
    std::vector<std::string> lines = testing::random_rules(dice, 5);
    const std::string text = join(lines, "\n");
    const auto all = load::load_text("p.star", text);
    std::ranges::reverse(lines);
    const auto reversed = load::load_text("p.star", join(lines, "\n"));
    lines.back() = "defaults(command = 'allow')";  // so that only the rules left can restrict
    const auto fewer = load::load_text("p.star", join(lines, "\n"));
    const judge::Judge judge(all->policy(), {});
    const judge::Judge reversed_judge(reversed->policy(), {});
    const judge::Judge fewer_judge(fewer->policy(), {});
    for (const std::vector<std::string>& words : testing::short_commands()) {
      INFO(text, "\n", join(words, " "));
      const Decision decision = judge.command(words).decision;
      REQUIRE(decision == naive_decision(all->policy(), words).value_or(Decision::prompt));
      REQUIRE(decision == reversed_judge.command(words).decision);
      REQUIRE(decision >= fewer_judge.command(words).decision);
    }
  }
}

TEST_CASE("each version of an edited policy answers by itself, and the stricter stands") {
  constexpr Standing standings[] = {Standing::trusted, Standing::accepted_only,
                                    Standing::edited_only};
  for (unsigned seed = 0; seed < testing::rounds(100); ++seed) {
    testing::Dice dice(seed);
    std::string text = join(testing::random_rules(dice, 6), "\n");
    text += "\ndefaults(command = " + dice.decision() + ")";
    policy::Policy both = load::load_text("p.star", text)->policy();
    for (policy::Rule& rule : both.commands) rule.standing = standings[dice.below(3)];
    policy::Defaults& defaults = both.defaults.at(0);
    defaults.standing = standings[dice.below(3)];
    const judge::Judge judge(both, {});
    const auto answer_without = [&](Standing other, const std::vector<std::string>& words) {
      policy::Policy version{.commands = both.commands};
      std::erase_if(version.commands, [&](const auto& rule) { return rule.standing == other; });
      const Decision fallback = defaults.standing == other
                                    ? Decision::prompt
                                    : defaults.command.value_or(Decision::prompt);
      return naive_decision(version, words).value_or(fallback);
    };
    for (const std::vector<std::string>& words : testing::short_commands()) {
      INFO(seed, "\n", text, "\n", join(words, " "));
      REQUIRE(judge.command(words).decision ==
              strictest(answer_without(Standing::edited_only, words),
                        answer_without(Standing::accepted_only, words)));
    }
  }
}

TEST_CASE("scripts, hosts and grants are also judged by each version") {
  // The rules of `accepted` are only in that version, and those of `edited` only in the other.
  const auto decide = [](const std::string& accepted, const std::string& edited,
                         const char* script) {
    policy::Policy both = load::load_text("p.star", accepted + "\n" + edited)->policy();
    const auto mark = [&](auto& rules) {
      for (policy::Rule& rule : rules) {
        const bool is_accepted = has_text(accepted, rule.call.text());
        rule.standing = is_accepted ? Standing::accepted_only : Standing::edited_only;
      }
    };
    mark(both.commands);
    mark(both.hosts);
    return judge::Judge(both, {}).script(script).decision;
  };
  const std::string sourcing = "prefix_rule(['source', 'env'])";
  CHECK(decide(sourcing, "exact_rule(['source', 'env'])", "source env") == Decision::allow);
  CHECK(decide(sourcing, "prefix_rule(['source'])", "source env") == Decision::prompt);

  const std::string spelling = "prefix_rule(['sh', '-c', 'p; q'])";
  CHECK(decide(spelling, "exact_rule(['sh', '-c', 'p; q'])", "sh -c 'p; q'") == Decision::allow);
  CHECK(decide(spelling, "prefix_rule([['p', 'q']])", "sh -c 'p; q'") == Decision::allow);
  CHECK(decide(spelling, "prefix_rule(['p'])", "sh -c 'p; q'") == Decision::prompt);

  const std::string clients = "prefix_rule([['curl', 'p']])";
  const std::string with_host = "prefix_rule([['p', 'curl']])\nnetwork_rule('a.test'";
  CHECK(decide(clients, with_host + ")", "curl https://a.test") == Decision::allow);
  CHECK(decide(clients, with_host + ")", "curl https://b.test") == Decision::forbidden);
  CHECK(decide(clients, with_host + ", when = ['curl'])", "curl; p") == Decision::prompt);
}
