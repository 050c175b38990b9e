#include <doctest/doctest.h>

#include "backends/bwrap/bwrap.hpp"
#include "backends/plans.hpp"
#include "host/globs.hpp"
#include "plan/protections.hpp"

using namespace vaultc;

namespace {

access::PathPattern random_glob(testing::Dice& dice) {
  std::string text = dice.pick("|||/me/|a/");
  for (std::size_t count = dice.below(3); count > 0; --count)
    text += dice.pick("**/|**/|*/|a/|[ab]/");
  text += dice.pick("*|?|x|.|[!x]|[]x]|\\x|[|") + dice.pick("|.|e|.k|en|f") +
          dice.pick("*|*y|?v|[e]y|");
  return access::PathPattern::parse(text, "/me/w");
}

}  // namespace

TEST_CASE("many globs together match what each matches alone") {
  std::size_t matches = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    testing::Dice dice(seed);
    access::Files files;
    std::vector<host::Glob> globs;
    while (globs.size() < 150) {
      access::PathEntry entry{.pattern = random_glob(dice), .unless = {random_glob(dice)}};
      if (!entry.pattern.is_glob()) continue;
      globs.push_back({.root = entry.pattern.root, .components = entry.pattern.globs});
      files.add(std::move(entry));
    }
    std::multimap<std::size_t, std::string> expanded;
    host::expand_globs(testing::some_disk(), globs,
                       [&](std::size_t index, const std::string& path, FileKind) {
                         expanded.emplace(index, path);
                       });
    for (const auto& file : testing::some_disk().kinds) {
      const std::string& path = file.first;
      const std::vector<const access::PathEntry*> covering = files.covering(path);
      for (std::size_t index = 0; index < globs.size(); ++index) {
        const access::PathEntry& entry = files.entries()[index];
        INFO(path, " ", entry.pattern.text(), " ", entry.unless[0].text());
        const bool covers = entry.pattern.covers(path);
        REQUIRE(contains(covering, &entry) == (covers && !entry.unless[0].covers(path)));
        const auto [first, last] = expanded.equal_range(index);
        REQUIRE(covers == std::any_of(first, last, [&](const auto& match) {
                  return is_within(path, match.second);
                }));
        matches += covers ? 1 : 0;
      }
    }
  }
  CHECK(matches > 100);
}

TEST_CASE("which new names are protected") {
  const plan::Plan plan = testing::plan_of("");
  const auto is_protected = [&](const std::string& path, FileKind kind = FileKind::file) {
    return protection_against(plan, "/me/w/" + path, kind) != nullptr;
  };
  for (const char* path :
       {".mcp.json", ".git/commondir", ".github/hooks/a.json", ".git/modules/m/config",
        ".git/modules/a/b/hooks/pre-push", ".git/modules/hooks/config"})
    CHECK_MESSAGE(is_protected(path), std::string(path));
  for (const char* path :
       {"README", "rules.star", ".git/modules/m/refs/heads/fix/config", ".git/modules/hooks/HEAD",
        ".git/modules/m/hooks/pre-push.sample", ".git/modules/m/worktrees/x/commondir"})
    CHECK_FALSE_MESSAGE(is_protected(path), std::string(path));
  CHECK(is_protected(".claude", FileKind::link));
  CHECK_FALSE(is_protected(".claude", FileKind::folder));
  CHECK_FALSE(is_protected(".git/modules/config", FileKind::folder));

  const plan::Plan lifted = testing::plan_of("path_rule('.git/modules/**/config', 'write')");
  CHECK_FALSE(protection_against(lifted, "/me/w/.git/modules/hooks/config", FileKind::file));
  CHECK(protection_against(lifted, "/me/w/.git/modules/config/hooks/update", FileKind::file));
}

TEST_CASE("one version of an edited policy cannot bring in the host's devices or /tmp") {
  const testing::MadeUpDisk disk("/me/w/|/tmp/shared/|/dev/kvm");
  const std::string grants = "path_rule('/tmp/shared', 'read')\npath_rule('/dev/kvm', 'read')";
  const auto arguments = [&](const testing::MorePolicies& more) {
    const plan::Plan plan = testing::plan_of("", plan::Platform::gnu_linux, more, disk);
    return shell_join(bwrap::arguments(plan, bwrap::mounts(plan)));
  };
  for (const char* mount : {"--ro-bind /tmp/shared", "--dev-bind /dev/kvm"}) {
    CHECK(has_text(arguments({.accepted = grants, .edited = grants}), mount));
    CHECK_FALSE(has_text(arguments({.accepted = grants}), mount));
    CHECK_FALSE(has_text(arguments({.untrusted = grants, .edited = grants}), mount));
  }
}
