#include "engine/advice/advice.hpp"

#include <doctest/doctest.h>

namespace vaultc::engine {
namespace {

using Weight = Advice::Weight;

Advice advice_for(const plan::PathRefused& refused, std::vector<std::string> command = {"tool"}) {
  const plan::Plan plan{.workspace = "/home/me/code/app",
                        .home = "/home/me",
                        .working_folder = "/home/me/code/app",
                        .command = std::move(command)};
  const host::Environment environment{
      .entries = {"XDG_CACHE_HOME=/data/cache", "SSH_AUTH_SOCK=/run/user/7/agent"}};
  return Adviser(plan, environment).on(refused);
}

plan::PathRefused connecting_to(std::string path) {
  return {.access = access::Access::connect, .path = std::move(path), .kind = FileKind::socket};
}

TEST_CASE("a write is offered the folder that lasts") {
  const std::pair<std::string, std::string> cases[] = {
      {"/home/me/.config/tool/a/b.lock", "~/.config/tool"},
      {"/home/me/.local/state/tool/log", "~/.local/state/tool"},
      {"/home/me/.tool/a/b", "~/.tool"},
      {"/home/me/code/other/src/a.c", "~/code/other/src"},
      {"/home/me/out/run-20260101/a/b", "~/out"},
      {"/data/cache/tool/a/b", "/data/cache/tool"},
      {"/var/tmp/tool/a", "/var/tmp/tool"}};
  for (const auto& [path, folder] : cases)
    CHECK(advice_for({.path = path}).remedy == "path_rule(\"" + folder + "\", \"write\")");
}

TEST_CASE("nothing wide, passing or the system's is offered") {
  for (const char* path : {"/home/me/.config", "/home/me/.local/share", "/home/me/.cargo", "/new",
                           "/home/me/.gitconfig.lock", "/home/me/.local/bin/tool", "/etc/tool/a",
                           "/data/cache", "/var/tmp/tmp.a1B2c3", "/var/lib/tool/a"}) {
    CAPTURE(path);
    const Advice advice = advice_for({.path = path});
    CHECK(advice.remedy.empty());
    CHECK(advice.weight != Weight::probe);
  }
}

TEST_CASE("Postgres is sent to another folder for its socket") {
  const Advice advice = advice_for({.path = "/run/postgresql/.s.PGSQL.5432.lock"});
  CHECK(advice.reason.find("-k /tmp") != std::string::npos);
  CHECK(advice.remedy.empty());
}

TEST_CASE("a probe is one unless the command names it") {
  for (const char* path : {"/run/nscd/socket", "/run/systemd/journal/dev-log", "/run/user/7/bus"})
    CHECK(advice_for(connecting_to(path)).weight == Weight::probe);
  CHECK(advice_for(connecting_to("/run/docker.sock")).weight == Weight::refusal);
  CHECK(advice_for({.path = "/usr/lib/python3/__pycache__"}).weight == Weight::probe);
  CHECK(advice_for({.path = "/home/me/.viminfo"}).weight == Weight::probe);
  CHECK(advice_for({.path = "/home/me/.viminfo"}, {"rm", "../../.viminfo"}).weight ==
        Weight::refusal);
}

TEST_CASE("a function is offered only to a command that it serves") {
  const plan::PathRefused cache{.path = "/home/me/.cargo/registry/index"};
  CHECK(advice_for(cache, {"bash", "-c", "cd a&&cargo build"}).remedy ==
        library_call("rust", "rust"));
  CHECK(advice_for(cache, {"make"}).remedy == R"(path_rule("~/.cargo/registry", "write"))");
  const plan::PathRefused config{.path = "/home/me/code/app/.git/config.lock"};
  CHECK(advice_for(config, {"git", "push"}).remedy == library_call("git", "git_writes"));
  CHECK(advice_for(config, {"git", "lfs", "push"}).remedy ==
        R"(path_rule(".git/config", "write", when = ["git", "lfs"]))");
  const plan::PathRefused agent = connecting_to("/run/user/7/agent");
  CHECK(advice_for(agent, {"git", "commit"}).remedy == library_call("tools", "git_signing"));
  CHECK(advice_for(agent, {"ssh-add"}).remedy == R"(path_rule("$SSH_AUTH_SOCK", "connect"))");
}

TEST_CASE("a literal pattern covers its path alone") {
  for (const std::string path : {"a*/b", "a\\b/[c]/d\\e", "~/a", "$A/b?"}) {
    CAPTURE(path);
    const std::string text = literal_pattern(path);
    CHECK(text.find_first_of("~$") != 0);
    CHECK(access::PathPattern::parse(text, "/w").covers("/w/" + path));
    CHECK_FALSE(access::PathPattern::parse(text, "/w").covers("/w/ax/b"));
  }
}

}  // namespace
}  // namespace vaultc::engine
