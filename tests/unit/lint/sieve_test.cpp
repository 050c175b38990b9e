// The shortcuts that keep lint and diff linear, against the plain ways that they stand in for.

#include <doctest/doctest.h>

#include "base/text.hpp"
#include "lint/diff.hpp"
#include "lint/quick_judge.hpp"
#include "load/loader.hpp"
#include "support/dice.hpp"

using namespace vaultc;

namespace {

compile::ProjectContext made_up_context() {
  return {.workspace = "/work", .home = "/home/me", .working_folder = "/work"};
}

std::string varied_pattern(testing::Dice& dice) {
  std::string pattern =
      "[" + dice.pick(R"x("git"|"npm"|"rm"|"tool"|"/opt/tool"|"curl"|glob("to*")|any_arg())x");
  for (std::size_t count = dice.below(3); count > 0; --count) {
    pattern +=
        ", " + dice.pick(R"x("push"|"install"|"--force"|"-rf"|"--recursive"|"--dry-run"|)x"
                         R"x("~/notes"|"/home/me"|["one", "two"]|glob("*.ke[yz]")|any_args()|)x"
                         R"x(regex("(?i)tw(o)+")|regex("--for.*")|regex("[op](ne)?"))x");
  }
  return pattern + "]";
}

lint::Command varied_command(testing::Dice& dice) {
  lint::Command words = {dice.pick("git|/usr/bin/GIT|npm|rm|tool|/opt/tool|curl")};
  for (std::size_t count = dice.below(4); count > 0; --count) {
    words.push_back(
        dice.pick("push|i|install|-f|--force|--dry|-fr|-R|~|/home/me/notes|one|TWO|"
                  "a.key|+main|http://a.test|-c|alias.x=y|$WORD|pu$REST|in*|pu'sh'|{one,two}"));
  }
  if (dice.below(4) == 0) return {"sh", "-c", join(words, " ") + dice.pick("|; npm install")};
  if (dice.below(4) == 0) words.insert(words.begin(), "env");
  return words;
}

std::string random_host_rules(testing::Dice& dice, std::size_t count) {
  const std::string hosts = R"("*"|"*.test"|"*.a.test"|"b.a.test"|"10.0.0.0/8"|"10.1.0.0/16")";
  std::string text;
  while (count-- > 0) {
    text += "network_rule(" + dice.pick(hosts);
    text += ", decision = " + dice.decision();
    text += dice.pick(R"(||, port = 80|, port = "70-90"|, port = [80, 443])");
    text += dice.pick(R"(||, when = ["p"]|, when = ["p", "a"])");
    text += dice.below(5) == 0 ? ", unless = [" + dice.pick(hosts) + "])\n" : ")\n";
  }
  return text;
}

std::vector<policy::Decision> every_host_decision(const policy::Policy& policy) {
  std::vector<policy::Decision> decisions;
  for (const lint::Command& command : {lint::Command{"q"}, {"p"}, {"p", "a"}}) {
    const access::Hosts hosts = hosts_under(
        policy, lint::plain_judge(policy, made_up_context()).command(command).conditions);
    for (const char* host :
         {"x.example", "x.test", "x.a.test", "b.a.test", "10.2.0.1", "10.1.0.1", "198.51.100.1"}) {
      for (const std::uint16_t port : {22, 75, 80, 443})
        decisions.push_back(hosts.decide({.host = host, .port = port}).decision);
    }
  }
  return decisions;
}

}  // namespace

TEST_CASE("a judge of sieved rules answers as the judge of all rules does") {
  int decided_by_rule = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    testing::Dice dice(seed);
    std::string text = "defaults(command = \"allow\")\n";
    for (int count = 0; count < 6; ++count) {
      text += "prefix_rule(" + varied_pattern(dice);
      text += ", " + dice.decision() + ")\n";
    }
    text += "network_rule(\"a.test\", when = " + varied_pattern(dice) + ")\n";
    text += "[prefix_rule([\"filler\", \"n%d\" % n]) for n in range(101)]\n";
    const auto loaded = load::load_text("p.star", text);
    const compile::ProjectContext context = made_up_context();
    const judge::Judge whole = lint::plain_judge(loaded->policy(), context);
    lint::QuickJudge quick(loaded->policy(), context);
    REQUIRE(quick.is_sieving());
    for (int count = 0; count < 60; ++count) {
      const lint::Command command = varied_command(dice);
      INFO(text, shell_join(command));
      const judge::Verdict wanted = whole.command(command);
      REQUIRE(quick.decide(command) == wanted.decision);
      const lint::Fits fits = quick.fits(command);
      REQUIRE((fits.empty() ? policy::Fit::none : fits[0].second) == wanted.conditions[0]);
      decided_by_rule += wanted.decision == policy::Decision::allow ? 0 : 1;
    }
  }
  CHECK(decided_by_rule > 200);
}

TEST_CASE("the sieve finds a restriction under a program's other spellings") {
  const std::pair<const char*, lint::Command> cases[] = {
      {R"(["git", "push"])", {"git", "send-pack"}},
      {R"(["git", "push", "--force"])", {"git", "push", "origin", "+main"}},
      {R"(["git", "push", "origin", "main"])", {"git", "push", "origin", "a:refs/heads/main"}},
      {R"(["git", "push", "o", "refs/heads/m"])", {"git", "push", "o", "m"}},
      {R"(["docker", "image", "rm"])", {"docker", "rmi", "a"}},
      {R"(["yarn", "install"])", {"yarn"}},
      {R"(["git", "clean", "--only-reading"])", {"git", "clean", "-n"}},
      {R"(["kubectl", "delete", "namespace"])", {"kubectl", "delete", "ns", "a"}},
      {R"(["git", "commit", "-m", "wip"])", {"git", "commit", "-mwip"}}};
  for (const auto& [pattern, command] : cases) {
    const std::string text = "prefix_rule(" + std::string(pattern) + ", \"deny\")\n" +
                             "[prefix_rule([\"" + command[0] +
                             "\", \"n%d\" % n]) for n in range(101)]";
    const auto loaded = load::load_text("p.star", text);
    const compile::ProjectContext context = made_up_context();
    const std::string shown = shell_join(command);
    INFO(shown);
    CHECK(lint::QuickJudge(loaded->policy(), context).decide(command) ==
          policy::Decision::forbidden);
  }
}

TEST_CASE("diff finds a change of host wherever trying every host does") {
  int same = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    testing::Dice dice(seed);
    const std::string shared = random_host_rules(dice, 4);
    const std::string added = random_host_rules(dice, 1);
    INFO(shared, "with ", added);
    const auto before = load::load_text("old", shared);
    const auto after = load::load_text("new", shared + added);
    const lint::Difference difference =
        lint::diff(before->policy(), after->policy(), made_up_context());
    const bool is_found =
        std::ranges::count(difference.changes, lint::Change::Kind::host, &lint::Change::kind) > 0;
    REQUIRE(is_found ==
            (every_host_decision(before->policy()) != every_host_decision(after->policy())));
    same += is_found ? 0 : 1;
  }
  CHECK(same > 15);
}
