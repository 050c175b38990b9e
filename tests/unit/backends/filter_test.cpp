#include <doctest/doctest.h>

#ifdef HAS_LIBSECCOMP
#include <linux/audit.h>
#include <linux/prctl.h>
#include <linux/ptrace.h>
#include <linux/sched.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>

#include <random>
#include <set>

#include "backends/seccomp/assembler.hpp"
#include "backends/seccomp/library/default_filters.hpp"
#include "backends/seccomp/library/library.hpp"
#include "backends/seccomp/linux_values.hpp"

using namespace vaultc;

namespace {

using access::UnlistedSyscall;
using seccomp::Notices;
using CallArguments = decltype(seccomp::SyscallData::arguments);

constexpr std::uint64_t high_half = 0xFFFFFFFF00000000;
constexpr std::uint32_t past_every_call = 600;

std::vector<seccomp::Options> every_choice_of_options() {
  std::vector<seccomp::Options> all;
  for (const Notices notices : {Notices::none, Notices::changes, Notices::everything}) {
    for (unsigned sockets = 0; sockets < 4; ++sockets)
      all.push_back({.refuse_internet_sockets = (sockets & 1) != 0,
                     .refuse_unix_sockets = (sockets & 2) != 0,
                     .notices = notices});
  }
  return all;
}

// Arguments that meet each case, and those one bit away from them.
std::set<CallArguments> arguments_around(const seccomp::Verdict& verdict) {
  std::set<CallArguments> found = {{}};
  for (const seccomp::Branch& branch : verdict.branches) {
    CallArguments meeting{};
    for (const seccomp::ArgumentTest& test : branch.tests) meeting.at(test.argument) = test.value;
    found.insert(meeting);
    for (const seccomp::ArgumentTest& test : branch.tests) {
      for (unsigned bit = 0; bit <= 32; ++bit) {
        CallArguments near = meeting;
        near.at(test.argument) ^= bit < 32 ? std::uint64_t{1} << bit : high_half;
        found.insert(near);
      }
    }
  }
  return found;
}

std::uint32_t described_result(const seccomp::Verdict& verdict, const CallArguments& arguments) {
  const auto holds = [&](const seccomp::ArgumentTest& test) {
    return (arguments.at(test.argument) & test.mask) == test.value;
  };
  for (const seccomp::Branch& branch : verdict.branches) {
    if (std::ranges::all_of(branch.tests, holds)) return branch.result;
  }
  return verdict.otherwise;
}

void require_agreement(const seccomp::Verdicts& verdicts, const seccomp::Code& from_library) {
  const seccomp::Code assembled = assemble(verdicts);
  const std::uint32_t native = seccomp::audit_value(verdicts.architecture);
  const auto require_result = [&](const seccomp::SyscallData& call, std::uint32_t result) {
    INFO(call.number, " ", call.arguments[0], " ", call.arguments[1], " ", call.arguments[2]);
    REQUIRE(evaluate(from_library, call) == result);
    REQUIRE(evaluate(assembled, call) == result);
  };
  std::set<std::uint32_t> unknown = {seccomp::every_bit};
  for (std::uint32_t number = 0; number < past_every_call; ++number) unknown.insert(number);
  for (const auto& [number, verdict] : verdicts.calls) {
    unknown.erase(number);
    for (const CallArguments& arguments : arguments_around(verdict))
      require_result({number, native, arguments}, described_result(verdict, arguments));
    require_result({number, AUDIT_ARCH_I386}, seccomp::give_kill);
    if (verdicts.architecture == access::Architecture::x86_64)
      require_result({number | seccomp::linux_values::x32_syscall_bit, native}, seccomp::give_kill);
  }
  for (const std::uint32_t number : unknown)
    require_result({number, native}, verdicts.unknown_call);
}

}  // namespace

TEST_CASE("each default filter is what libseccomp makes now, and agrees with the assembler's") {
  for (const UnlistedSyscall unlisted : {UnlistedSyscall::fail, UnlistedSyscall::kill}) {
    for (const seccomp::Options& options : every_choice_of_options()) {
      const access::Syscalls rules{.unlisted = unlisted};
      const seccomp::Verdicts verdicts = verdicts_of(rules, options);
      const seccomp::Code code = make_with_library(verdicts);
      REQUIRE(std::ranges::equal(default_filter(rules, options), code));
      require_agreement(verdicts, code);
    }
  }
}

TEST_CASE("libseccomp and the assembler agree under random rules") {
  const std::vector<seccomp::Options> choices = every_choice_of_options();
  for (unsigned seed = 0; seed < 24; ++seed) {
    std::mt19937 random(seed);
    access::Syscalls rules{.unlisted = seed < 12 ? UnlistedSyscall::fail : UnlistedSyscall::kill};
    for (const access::Syscall& call : access::every_syscall()) {
      if (random() % (seed + 1) != 0) continue;
      rules.entries.push_back(
          {.name = std::string(call.name),
           .decision = random() % 2 == 0 ? access::Decision::allow : access::Decision::forbidden,
           .rule = std::make_shared<access::RuleInfo>()});
    }
    const seccomp::Options& options = choices[seed % choices.size()];
    INFO(seed);
    REQUIRE(default_filter(rules, options).empty());
    const seccomp::Verdicts verdicts = verdicts_of(rules, options);
    require_agreement(verdicts, make_with_library(verdicts));
  }
}

TEST_CASE("the values that we spell out are the kernel's") {
  using namespace seccomp::linux_values;
  const std::pair<std::uint32_t, std::uint32_t> pairs[] = {
      {clone_newns, CLONE_NEWNS},
      {clone_newcgroup, CLONE_NEWCGROUP},
      {clone_newuts, CLONE_NEWUTS},
      {clone_newipc, CLONE_NEWIPC},
      {clone_newuser, CLONE_NEWUSER},
      {clone_newpid, CLONE_NEWPID},
      {clone_newnet, CLONE_NEWNET},
      {clone_newtime, CLONE_NEWTIME},
      {tiocsti, TIOCSTI},
      {tioclinux, TIOCLINUX},
      {ptrace_attach, PTRACE_ATTACH},
      {ptrace_seize, PTRACE_SEIZE},
      {seccomp_filter_flag_new_listener, SECCOMP_FILTER_FLAG_NEW_LISTENER},
      {pr_set_vma, PR_SET_VMA},
      {pr_set_ptracer, PR_SET_PTRACER}};
  for (const auto& [ours, theirs] : pairs) CHECK(ours == theirs);
}
#endif
