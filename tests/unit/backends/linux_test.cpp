#include <doctest/doctest.h>

#ifdef HAS_LIBSECCOMP
#include <seccomp.h>
#endif

#include "backends/bwrap/bwrap.hpp"
#include "backends/landlock/landlock.hpp"
#include "backends/plans.hpp"
#include "backends/seccomp/seccomp.hpp"

using namespace vaultc;
using access::Access;
using access::Architecture;

namespace {

bool landlock_grants(const landlock::Ruleset& ruleset, const std::string& path,
                     std::uint64_t right) {
  return std::ranges::any_of(ruleset.rules, [&](const landlock::Rule& rule) {
    const auto is_left_out = [&](const std::string& name) {
      return is_within(path, child_path(rule.path, name));
    };
    return (rule.rights & right) != 0 && is_within(path, rule.path) &&
           std::ranges::none_of(rule.except, is_left_out);
  });
}

}  // namespace

TEST_CASE("mounts and Landlock together give exactly what the Plan allows") {
  using Kind = bwrap::Mount::Kind;
  for (unsigned seed = 0; seed < testing::rounds(150); ++seed) {
    testing::Dice dice(seed);
    const std::string text = testing::random_path_rules(dice, testing::glob_paths);
    const testing::MorePolicies more = testing::random_more_policies(dice);
    const plan::Plan plan = testing::plan_of(text, plan::Platform::gnu_linux, more);
    const plan::Plan trusted_alone = testing::plan_of(
        text, plan::Platform::gnu_linux, {.accepted = more.accepted, .edited = more.edited});
    const std::vector<bwrap::Mount> mounts = bwrap::mounts(plan);
    const landlock::Ruleset layered = landlock::compile(plan, {.under_mounts = true});
    const landlock::Ruleset alone = landlock::compile(plan);
    const bool is_enough_alone = unenforced(landlock::fidelity(plan)).empty();
    for (const auto& entry : testing::some_disk().kinds) {
      const std::string& path = entry.first;
      if (entry.second != FileKind::file) continue;
      INFO(text, more.untrusted, more.accepted, more.edited, path);
      const Kind kind =
          std::find_if(mounts.rbegin(), mounts.rend(), [&](const bwrap::Mount& mount) {
            return is_within(path, mount.path);
          })->kind;
      const access::AccessSet allowed = plan.files.allowed(path);
      const bool shows = kind == Kind::writable || kind == Kind::read_only;
      REQUIRE(allowed.has(Access::read) == shows);
      REQUIRE(allowed.has(Access::write) == (kind == Kind::writable));
      REQUIRE(allowed.has(Access::execute) ==
              (shows && landlock_grants(layered, path, landlock::right::execute)));
      if (shows)
        REQUIRE(landlock_grants(
            layered, path,
            allowed.has(Access::write) ? landlock::right::write_file : landlock::right::read_file));
      REQUIRE(trusted_alone.files.allowed(path).includes(allowed));
      if (!is_enough_alone || has_text(path, "/."))
        continue;  // the base profile's protections need mounts
      REQUIRE(allowed.has(Access::read) ==
              landlock_grants(alone, path, landlock::right::read_file));
      REQUIRE(allowed.has(Access::write) ==
              landlock_grants(alone, path, landlock::right::write_file));
    }
  }
}

TEST_CASE("the filter agrees with the Plan for every number on both architectures") {
  const std::string scattered =
      "[syscall_rule(name, 'forbidden') for name in " + starlark_list([] {
        std::vector<std::string> names;
        for (std::size_t at = 0; at < access::every_syscall().size(); at += 2)
          names.emplace_back(access::every_syscall()[at].name);
        return names;
      }()) +
      "]";
  for (const std::string& text :
       {std::string(), scattered,
        std::string("syscall_rule('ptrace')\ndefaults(unlisted_syscall = 'kill')")}) {
    const plan::Plan plan = testing::plan_of(text);
    for (const Architecture architecture : {Architecture::x86_64, Architecture::aarch64}) {
      const seccomp::Code code = seccomp::compile(plan, {architecture});
      REQUIRE(code.size() < 4096);
      for (int number = 0; number < 1100; ++number) {
        const auto call = std::ranges::find(
            access::every_syscall(), number,
            [&](const access::Syscall& known) { return known.number(architecture); });
        const bool is_allowed = call != access::every_syscall().end() &&
                                plan.syscalls.decide(*call).decision == access::Decision::allow;
        // As an argument, 1 is a `prctl` option that is allowed, and a process that is not.
        const bool takes_a_process =
            call != access::every_syscall().end() && call->name == "prlimit64";
        INFO(number);
        REQUIRE((evaluate(code, {static_cast<std::uint32_t>(number),
                                 seccomp::audit_value(architecture),
                                 {takes_a_process ? 0U : 1U}}) == seccomp::give_allow) ==
                is_allowed);
      }
    }
  }
}

TEST_CASE("the filter's traps") {
  const seccomp::Code code = seccomp::compile(testing::plan_of(""), {Architecture::x86_64});
  const auto answer = [&](std::uint32_t number, std::uint64_t first = 0, std::uint64_t second = 0) {
    return evaluate(code, {number, seccomp::audit_value(Architecture::x86_64), {first, second}});
  };
  CHECK(evaluate(code, {1, 0x40000003}) == seccomp::give_kill);           // i386
  CHECK(answer(0x40000001) == seccomp::give_kill);                        // x32
  CHECK(answer(435) == (seccomp::give_errno | 38));                       // clone3
  CHECK(answer(56, 0x10000000) == (seccomp::give_errno | 1));             // clone(CLONE_NEWUSER)
  CHECK(answer(16, 0, 0xFFFFFFFF00005412) == (seccomp::give_errno | 1));  // TIOCSTI, with high bits
  CHECK(answer(41, 40) == (seccomp::give_errno | 97));                    // a VM socket
  CHECK(answer(157, 35) == (seccomp::give_errno | 22));                   // PR_SET_MM
  CHECK(answer(157, 0x53564D41) == seccomp::give_allow);                  // naming memory
}

#ifdef HAS_LIBSECCOMP
TEST_CASE("our system call numbers are libseccomp's") {
  int compared = 0;
  for (const Architecture architecture : {Architecture::x86_64, Architecture::aarch64}) {
    for (const access::Syscall& call : access::every_syscall()) {
      const int theirs = seccomp_syscall_resolve_name_arch(seccomp::audit_value(architecture),
                                                           std::string(call.name).c_str());
      if (theirs < 0) continue;
      REQUIRE(call.number(architecture) == theirs);
      ++compared;
    }
  }
  CHECK(compared > 600);
}
#endif
