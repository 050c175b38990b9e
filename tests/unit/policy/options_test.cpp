// Restrictions with options, against a model in which the C library's getopt_long reads both the
// rule and the command.

#include <doctest/doctest.h>
#include <getopt.h>

#include <set>

#include "judge/judge.hpp"
#include "load/loader.hpp"
#include "support/random_rules.hpp"

using namespace vaultc;
using policy::Decision;

namespace {

using Strings = std::vector<std::string>;

struct Syntax {
  Strings start;
  const char* letters = "";
  std::vector<option> names;
  const char* rule_words = "";
  const char* command_words = "";
};

struct Parsed {
  std::set<std::pair<int, std::string>> options;
  Strings operands;
};

// Nothing if the program would refuse the words.
std::optional<Parsed> parse(const Syntax& syntax, Strings words) {
  words.insert(words.begin(), "program");
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  const int count = static_cast<int>(words.size());
  Parsed parsed;
  optind = opterr = 0;
  for (;;) {
    optarg = nullptr;
    const int letter =
        getopt_long(count, pointers.data(), syntax.letters, syntax.names.data(), nullptr);
    if (letter == -1) break;
    if (letter == '?') return std::nullopt;
    parsed.options.emplace(letter, optarg == nullptr ? "" : optarg);
  }
  parsed.operands.assign(pointers.begin() + optind, pointers.end() - 1);
  return parsed;
}

bool model_matches(const Parsed& rule, const Parsed& command) {
  std::size_t found = 0;
  for (const std::string& operand : command.operands) {
    if (found < rule.operands.size() && operand == rule.operands[found]) ++found;
  }
  return found == rule.operands.size() && std::ranges::includes(command.options, rule.options);
}

Strings with_start(const Syntax& syntax, Strings words) {
  words.insert(words.begin(), syntax.start.begin(), syntax.start.end());
  return words;
}

void compare_with_getopt(const Syntax& syntax) {
  std::size_t matches = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    testing::Dice dice(seed);
    const Strings pattern = testing::random_words(dice, syntax.rule_words, 3);
    const std::string text = "defaults(command = 'allow')\nprefix_rule(" +
                             starlark_list(with_start(syntax, pattern)) + ", 'forbidden')";
    const auto loaded = load::load_text("p.star", text);
    const judge::Judge judge(loaded->policy(), {});
    const Parsed rule = parse(syntax, pattern).value_or(Parsed{});
    for (int round = 0; round < 100; ++round) {
      const Strings words = testing::random_words(dice, syntax.command_words, 6);
      const std::optional<Parsed> command = parse(syntax, words);
      if (!command) continue;
      INFO(text, "\n", join(words, " "));
      const Decision decision = judge.command(with_start(syntax, words)).decision;
      const auto has_dash = [](const std::string& word) { return word.starts_with('-'); };
      if (model_matches(rule, *command)) {
        ++matches;
        REQUIRE(decision == Decision::forbidden);
      } else if (std::ranges::none_of(command->operands, has_dash)) {
        // Such an operand may belong to a wrapped command, so there a restriction matches more.
        REQUIRE(decision == Decision::allow);
      }
    }
  }
  CHECK(matches > 1000);
}

}  // namespace

TEST_CASE("a restriction matches a program's options as getopt reads them") {
  compare_with_getopt(
      {.start = {"cp"},
       .letters = "rft:",
       .names = {{"recursive", no_argument, nullptr, 'r'},
                 {"force", no_argument, nullptr, 'f'},
                 {"target-directory", required_argument, nullptr, 't'},
                 {}},
       .rule_words = "a|b|-r|-f|-fr|--force|-t a|-tb|--target-directory=a",
       .command_words =
           "a|b|a|-r|-f|-rf|--rec|--force|-t|-ta|-ft|-rtb|-tf|--target-directory|--targ=b|--"});
}

TEST_CASE("and a subcommand's") {
  compare_with_getopt(
      {.start = {"git", "commit"},
       .letters = "anm:",
       .names = {{"all", no_argument, nullptr, 'a'},
                 {"no-verify", no_argument, nullptr, 'n'},
                 {"message", required_argument, nullptr, 'm'},
                 {}},
       .rule_words = "x|y|-a|-n|-an|--no-verify|-m x|--message y",
       .command_words =
           "x|y|commit|-a|-n|-na|--all|--no-veri|-m|-mx|-am|-mn|--message|--mess=y|--"});
}
