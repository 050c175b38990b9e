#include "lint/diff.hpp"

#include <doctest/doctest.h>

#include "lint/lint.hpp"
#include "lint/quick_judge.hpp"
#include "support/random_rules.hpp"

using namespace vaultc;

namespace {

compile::ProjectContext some_context() {
  return {.workspace = "/work", .home = "/home/me", .working_folder = "/work"};
}

bool differ_somewhere(const policy::Policy& a, const policy::Policy& b) {
  const judge::Judge first = lint::plain_judge(a, some_context());
  const judge::Judge second = lint::plain_judge(b, some_context());
  return std::ranges::any_of(testing::short_commands(), [&](const lint::Command& words) {
    return first.command(words).decision != second.command(words).decision;
  });
}

}  // namespace

TEST_CASE("diff agrees with trying every short command") {
  int same = 0;
  for (unsigned seed = 0; seed < 200; ++seed) {
    testing::Dice dice(seed);
    std::vector<std::string> lines = testing::random_rules(dice, 4);
    lines.insert(lines.begin(), "defaults(command = " + dice.decision() + ")");
    const std::string old_text = join(lines, "\n");
    lines.back() = dice.below(2) == 0 ? "" : testing::random_rules(dice, 1)[0];
    INFO(old_text, "\nthe last becomes: ", lines.back());
    const auto before = load::load_text("old", old_text);
    const auto after = load::load_text("new", join(lines, "\n"));
    const lint::Difference difference =
        lint::diff(before->policy(), after->policy(), some_context());
    REQUIRE(difference.undecided.empty());
    if (differ_somewhere(before->policy(), after->policy()))
      REQUIRE_FALSE(difference.changes.empty());
    for (const lint::Change& change : difference.changes) {
      REQUIRE(
          name_of(
              lint::plain_judge(before->policy(), some_context()).command(change.argv).decision) ==
          change.old_value);
      REQUIRE(
          name_of(
              lint::plain_judge(after->policy(), some_context()).command(change.argv).decision) ==
          change.new_value);
    }
    same += difference.is_same() ? 1 : 0;
  }
  CHECK(same > 20);
}

TEST_CASE("the rules that lint calls idle can all go without changing a decision") {
  int idle = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    testing::Dice dice(seed);
    std::vector<std::string> lines = testing::random_rules(dice, 5);
    INFO(seed);
    const auto whole = load::load_text("p.star", join(lines, "\n"));
    for (const lint::Finding& finding : lint::lint_loaded(*whole, {some_context()})) {
      if (!is_listed("redundant shadowed", name_of(finding.diagnostic.code))) continue;
      lines[finding.diagnostic.location.line - 1].clear();
      ++idle;
    }
    REQUIRE_FALSE(
        differ_somewhere(whole->policy(), load::load_text("p.star", join(lines, "\n"))->policy()));
  }
  CHECK(idle > 50);
}

TEST_CASE("diff is sure of what differs between any two postures, or one and nothing") {
  std::vector<std::unique_ptr<load::Loader>> policies;
  policies.push_back(load::load_text("empty", ""));
  for (const char* name : {"permissive", "cautious", "paranoid"}) {
    policies.push_back(
        load::load_text(name, replace_all("load('@std//postures.star', 'X')\nX()", "X", name)));
  }
  for (std::size_t first = 0; first < policies.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      const lint::Difference difference =
          lint::diff(policies[first]->policy(), policies[second]->policy(), some_context());
      CHECK_MESSAGE(difference.undecided.empty(), first, " and ", second);
      CHECK_FALSE(difference.changes.empty());
    }
  }
}
