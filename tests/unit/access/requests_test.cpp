#include "access/requests.hpp"

#include <doctest/doctest.h>

#include "base/glob.hpp"
#include "support/dice.hpp"

using namespace vaultc;

namespace {

// By trying every way to share the segments out.
bool slowly_matches(std::span<const std::string> globs, std::span<const std::string> segments) {
  if (globs.empty()) return segments.empty();
  if (globs[0] == "**" && slowly_matches(globs.subspan(1), segments)) return true;
  return !segments.empty() && glob_matches(globs[0], segments[0]) &&
         slowly_matches(globs.subspan(globs[0] == "**" ? 0 : 1), segments.subspan(1));
}

bool is_forbidden(const char* path) {
  const access::RequestEntry entry{.pattern = {.path = "/repos/*/keys/**"},
                                   .unless = {{.path = "/repos/open/**"}},
                                   .rule = std::make_shared<access::RuleInfo>()};
  return access::decide_request({&entry, 1}, "GET", access::RequestPath::parse(path).value())
             .decision == access::Decision::forbidden;
}

}  // namespace

TEST_CASE("a path pattern matches as the slow model does") {
  testing::Dice dice(19);
  for (int round = 0; round < 5000; ++round) {
    std::vector<std::string> globs(dice.below(5));
    std::vector<std::string> segments(dice.below(6));
    for (std::string& glob : globs) glob = dice.pick("a|b|*|**|**|a*");
    for (std::string& segment : segments) segment = dice.pick("a|b|ab");
    REQUIRE(access::covers({.path = "/" + join(globs, "/")}, "GET", segments,
                           access::PatternUse::restriction) == slowly_matches(globs, segments));
  }
}

TEST_CASE("a restriction sees through every spelling of a path, and an exception through none") {
  for (const char* path :
       {"/repos/a/keys", "/repos/a/keys/", "//repos//a/./keys", "/x/../repos/a/keys",
        "/../repos/a/keys", "/x/%2e%2E/repos/a/keys", "/%72epos/a/keys", "/%2572epos/a/keys",
        "/REPOS/a/Keys", "/repos%2Fa%2fkeys", "/repos\\a%5Ckeys", "/repos;x/a/keys;y",
        "/repos/a%2Fb/keys", "/repos/OPEN/keys", "/repos/open%2Fx/keys", "/repos/open/../a/keys"}) {
    CAPTURE(path);
    CHECK(is_forbidden(path));
  }
  for (const char* path :
       {"/", "/repos/a", "/repos/a/keysx", "/repos/open/keys", "/@scope%2fname", "/100%25"})
    CHECK_FALSE(is_forbidden(path));
}

TEST_CASE("a path whose way is in doubt is not read") {
  for (const char* path : {"", "a", "/a/..%2fb", "/a/..;/b", "/a\\..\\b", "/a/%252e%252e/b",
                           "/a%00", "/a%2500", "/a%0a", "/a%", "/a%zz", "/%c0%af", "/a#b"}) {
    CAPTURE(path);
    CHECK_FALSE(access::RequestPath::parse(path));
  }
  CHECK(access::RequestPath::parse("/a//b/./c/..")->normal == "/a//b/");
}
