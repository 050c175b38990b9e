#include "supervisor/git/config_change.hpp"

#include <doctest/doctest.h>

namespace vaultc::supervisor {
namespace {

constexpr const char* remote_section = "[remote \"origin\"]\n\turl = /far\n";
constexpr const char* upstream_section = "[branch \"a\"]\n\tremote = origin\n";

std::string objection(const std::string& before, const std::string& after,
                      ConfigOwner owner = ConfigOwner::repository) {
  const auto is_own_folder = [](const std::string& folder) { return folder == "own"; };
  return objection_to(
             {.before = before, .after = after, .owner = owner, .is_own_folder = is_own_folder})
      .value_or("");
}

TEST_CASE("a config as people save it can gain an upstream") {
  for (const std::string start : {"", "\xEF\xBB\xBF# mine\n", "[Core]\r\n  editor = vi ; x\r\n",
                                  "[alias]\n\ta = b \\\r\n c\n", "[old.style] key\n"}) {
    const std::string before = start + remote_section;
    CHECK(objection(before, before + upstream_section) == "");
  }
  CHECK(objection("", upstream_section) == "it sets branch.a.remote");
}

TEST_CASE("the settings that stay keep their order") {
  const std::string first = "[core]\n\tpager = one\n";
  const std::string second = "[core]\n\tpager = two\n";
  CHECK(objection(first + second, second + first) == "it removes or moves core.pager");
  CHECK(objection(first + second, first + second + first) == "it sets core.pager");
  CHECK(objection(first + second, first) == "it removes core.pager");
}

TEST_CASE("a line cannot pass to another section") {
  CHECK(objection("[branch \"a\"]\n\tpager = x\n", "[core]\n\tpager = x\n") ==
        "it sets core.pager");
}

TEST_CASE("only a new submodule gets a remote, and only a submodule a work tree") {
  CHECK(objection("", remote_section, ConfigOwner::new_submodule) == "");
  CHECK(objection("", remote_section, ConfigOwner::submodule) != "");
  CHECK(objection("", "[core]\n\thooksPath = x\n", ConfigOwner::new_submodule) != "");
  CHECK(objection("", "[core]\n\tworktree = own\n", ConfigOwner::submodule) == "");
  CHECK(objection("", "[core]\n\tworktree = other\n", ConfigOwner::new_submodule) != "");
  CHECK(objection("", "[core]\n\tworktree = own\n") != "");
}

TEST_CASE("a submodule's URL may take any of the usual forms, but only once") {
  const std::string start = "[submodule \"a\"]\n\turl = ";
  for (const char* url : {"https://example.test/a.git", "git@example.test:a/b", "../a",
                          "ssh://git@[::1]:22/a", "file:///a"}) {
    const std::string old = start + "/old\n";
    const std::string added = start + url + "\n";
    CHECK(objection("", added) == "");
    CHECK(objection(old, old + added) != "");
  }
}

}  // namespace
}  // namespace vaultc::supervisor
