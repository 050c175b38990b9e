#include "base/text.hpp"

#include <doctest/doctest.h>
#include <fnmatch.h>

#include <csignal>

#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
#include "base/strings_blob.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "support/dice.hpp"
#include "support/scratch_folder.hpp"

using namespace vaultc;

TEST_CASE("a glob agrees with fnmatch") {
  testing::Dice dice(1);
  for (int round = 0; round < 5000; ++round) {
    std::string glob;
    std::string text;
    for (std::size_t count = dice.below(5); count > 0; --count)
      glob += dice.pick("a|b|*|?|[ab]|[!a]|[a-c]|\\*|[]a]");
    for (std::size_t count = dice.below(5); count > 0; --count) text += dice.pick("a|b|c|*|/|]");
    INFO(glob, " ", text);
    REQUIRE(glob_matches(glob, text) == (fnmatch(glob.c_str(), text.c_str(), 0) == 0));
    REQUIRE(glob_matches(glob_escape(glob), glob));
  }
}

TEST_CASE("users' text stays text") {
  const std::vector<std::string> words = {"",  "a b",         "it's", "$(x)`y`\\", "*",
                                          "~", "line\nbreak", "é\"",  "#"};
  const std::string echoed =
      host::capture(std::vector<std::string>{"/bin/sh", "-c", "printf '%s|' " + shell_join(words)})
          .output;
  CHECK(echoed == join(words, "|") + "|");
  for (const std::string& word : words)
    CHECK(parse_json(json_string(word), "").get<std::string>() == word);
  CHECK(unpack_strings(pack_strings(words)) == words);
  CHECK_FALSE(unpack_strings("9 short\n"));
  CHECK(printable("a\x1b[2J\xE2\x80\xAE\xE2\x80\xAC\xFFé") == "a\\x1b[2J\\u202e\\u202c\\xffé");
}

TEST_CASE("paths are normalised in each style") {
  CHECK(normal_path("a//b/../c/", "/w") == "/w/a/c");
  CHECK(normal_path("../../..", "/w") == "/");
  CHECK(normal_path("c:\\Users\\..\\x", "D:/w", PathStyle::windows) == "C:/x");
  CHECK(normal_path("\\x", "D:/w", PathStyle::windows) == "D:/x");
  CHECK(normal_path("\\\\server\\share\\..\\..\\x", "D:/w", PathStyle::windows) ==
        "//server/share/x");
  CHECK(is_within("C:/USERS/me", "C:/Users", PathStyle::windows));
  CHECK_FALSE(is_within("/work-other", "/work"));
}

TEST_CASE("replacing a file writes through a link") {
  const testing::ScratchFolder scratch;
  const std::string real = scratch.write("real", "old");
  host::replace_file(scratch.link("link", "real"), "new");
  CHECK(host::read_file(real) == "new");
  CHECK_THROWS(host::read_file(real, 2));
}

TEST_CASE("a captured program is killed when its time is up, whatever it does with its output") {
  constexpr int killed = 128 + SIGKILL;
  for (const char* script : {"exec sleep 20", "exec sleep 20 >&-",
                             "for i in $(seq 400); do echo $i; sleep 0.05; done"}) {
    const std::vector<std::string> command = {"/bin/sh", "-c", script};
    CHECK(host::capture(command, {.patience = std::chrono::milliseconds(100)}).status == killed);
  }
}
