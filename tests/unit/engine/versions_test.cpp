// The model of an edited policy: ask each version by itself, and take the stricter answer.

#include "policy/versions.hpp"

#include <doctest/doctest.h>

#include <set>

#include "base/format.hpp"
#include "compile/file_table.hpp"
#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "support/dice.hpp"

namespace vaultc::policy {
namespace {

const std::vector<std::string> names = {"a", "b", "c"};

std::string random_policy(testing::Dice& dice) {
  std::string text;
  for (int count = 0; count < 10; ++count) {
    const std::string name = dice.pick("a|b|c");
    const std::string host = dice.pick("*|" + name + ".test");
    const std::string call = dice.pick("link|ptrace");
    const std::string decision = dice.pick("allow|allow|prompt|forbidden");
    const std::string plain = dice.pick("allow|forbidden");
    const std::string when = dice.pick("None|None|['a']|['b']");
    const std::vector<std::string> rules = {
        format_text("prefix_rule(['{}'], '{}')", name, decision),
        format_text("defaults(command = '{}')", decision),
        format_text("network_rule('{}', decision = '{}', when = {})", host, decision, when),
        format_text("path_rule('/{}', decision = '{}', when = {})", name, decision, when),
        format_text("env_rule('{}_TOKEN', '{}', when = {})", name, plain, when),
        format_text("syscall_rule('{}', '{}')", call, plain)};
    text += rules[dice.below(rules.size())] + "\n";
  }
  return text;
}

std::vector<Decision> answers_of(const Policy& policy) {
  const compile::ProjectContext context{
      .workspace = "/work", .home = "/home", .working_folder = "/work"};
  const judge::Judge judge(policy, {});
  const Policy& base = load::base_profile();
  std::vector<Decision> answers = {syscalls_of(policy).decide("link").decision,
                                   syscalls_of(policy).decide("ptrace").decision};
  for (const std::string& program : names) {
    const judge::Verdict verdict = judge.command(std::vector{program});
    answers.push_back(verdict.decision);
    const access::Hosts hosts = hosts_under(policy, verdict.conditions);
    const access::Variables variables = variables_under(policy, base, verdict.conditions);
    const access::Files files =
        compile::file_table(policy, {}, context, {.conditions = verdict.conditions}).files;
    for (const std::string& name : names) {
      answers.push_back(hosts.decide({.host = name + ".test", .port = 443}).decision);
      answers.push_back(variables.decide(name + "_TOKEN").decision);
      answers.push_back(files.decide("/" + name, access::Access::write).decision);
    }
  }
  return answers;
}

TEST_CASE("joined versions give the stricter of their answers") {
  for (unsigned seed = 0; seed < testing::rounds(150); ++seed) {
    testing::Dice dice(seed);
    const std::string accepted_text = random_policy(dice);
    const std::string edited_text = random_policy(dice);
    INFO(accepted_text, "edited to\n", edited_text);
    const Policy accepted = load::load_text("accepted", accepted_text)->policy();
    const Policy edited = load::load_text("edited", edited_text)->policy();

    std::vector<Decision> expected = answers_of(accepted);
    std::ranges::transform(expected, answers_of(edited), expected.begin(), access::strictest);
    REQUIRE(answers_of(join_versions(accepted, edited)) == expected);
  }
}

TEST_CASE("rules that read alike have identities of their own") {
  const Policy accepted = load::load_text("p", "prefix_rule(['old'])")->policy();
  const Policy edited = load::load_text("p", "[prefix_rule(['a']) for _ in (1, 2)]")->policy();
  const Policy joined = join_versions(accepted, edited);
  std::set<access::RuleId> identities = {load::base_profile().paths.front().id};
  for (const CommandRule& rule : joined.commands)
    identities.insert(describe(rule, summary(rule))->id);
  CHECK(identities.size() == 4);
}

}  // namespace
}  // namespace vaultc::policy
