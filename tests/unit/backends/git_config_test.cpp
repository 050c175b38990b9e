#include "host/git_config.hpp"

#include <doctest/doctest.h>

#include "host/process.hpp"
#include "support/dice.hpp"
#include "support/scratch_folder.hpp"

using namespace vaultc;

namespace {

// As `git config --null --list` prints it.
std::string listing_of(const host::GitConfig& config) {
  std::string listing;
  for (const host::GitSetting& setting : config.settings)
    listing += setting.name() + (setting.value ? "\n" + *setting.value : "") + '\0';
  return listing;
}

// Git 2.45 stopped turning the blanks inside a value into spaces.
std::string with_plain_blanks(const std::string& text) {
  return replace_all(replace_all(text, "\t", " "), "\r", " ");
}

std::string random_git_config(testing::Dice& dice) {
  std::string text(dice.below(4) == 0 ? byte_order_mark : "");
  for (std::size_t lines = 1 + dice.below(4); lines > 0; --lines) {
    text += dice.pick(R"([Core]|[a.B]|[a "B.c"]|[a.b  "q\"\\\x"]|[a ""]| |[core] |; no|[a-1])");
    if (dice.below(30) == 0) text += dice.pick(R"([]|[a|[a "b" ]|[a b]|1|_|\)");
    text += dice.pick("|\n|\r\n") + dice.pick("hooksPath|k-1|K") + dice.pick("=| = |\t=\t|=|= |");
    for (std::size_t pieces = dice.below(4); pieces > 0; --pieces)
      text += dice.pick("x|é| |\t|\" a#;\"|\"\"|\\\n|\\\r\n|\\n|\\t|\\b|\\\"|\\\\|# c\\|;|=|]|y z");
    if (dice.below(30) == 0) text += dice.pick("\"|\\q|\\|\r");
    text += dice.pick("\n|\n|\r\n|\n\n|");
  }
  return text;
}

}  // namespace

TEST_CASE("a Git config is read as Git reads it") {
  const testing::ScratchFolder scratch;
  const std::string git = host::find_program("git", host::system_path).value_or("git");
  constexpr unsigned seeds = 300;
  unsigned valid = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    testing::Dice dice(seed);
    const std::string text = random_git_config(dice);
    const host::Captured real = host::capture(std::vector<std::string>{
        git, "-C", "/", "config", "--file", scratch.write("config", text), "--null", "--list"});
    const host::GitConfig ours = host::parse_git_config(text);
    INFO(printable(text));
    REQUIRE(ours.is_valid == (real.status == 0));
    if (!ours.is_valid) continue;
    REQUIRE(with_plain_blanks(listing_of(ours)) == with_plain_blanks(real.output));
    ++valid;
  }
  CHECK(valid > seeds / 4);
  CHECK(valid < seeds);
}

TEST_CASE("a Git setting's parts") {
  const host::GitConfig config = host::parse_git_config("[Remote \"Up.x\"]\nURL = a\tb\nbare\n[");
  const std::vector<host::GitSetting> expected = {
      {.section = "remote", .subsection = "Up.x", .key = "url", .value = "a\tb"},
      {.section = "remote", .subsection = "Up.x", .key = "bare"}};
  CHECK(config.settings == expected);
  CHECK_FALSE(config.is_valid);
}
