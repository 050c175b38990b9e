#include "backends/seccomp/verdicts.hpp"

#include "backends/seccomp/bpf.hpp"
#include "backends/seccomp/linux_values.hpp"
#include "base/text.hpp"

namespace vaultc::seccomp {
namespace {

using namespace linux_values;

constexpr std::uint32_t new_namespace_flags = clone_newns | clone_newcgroup | clone_newuts |
                                              clone_newipc | clone_newuser | clone_newpid |
                                              clone_newnet;
constexpr std::uint32_t writing_open_flags = o_wronly | o_rdwr | o_creat | o_trunc;
constexpr std::uint32_t terminal_injection[] = {tiocsti, tioclinux};
constexpr std::uint32_t attaching_requests[] = {ptrace_attach, ptrace_seize};

// Every `prctl` option that concerns only the calling process; not PR_SET_MM, nor later ones.
constexpr std::uint32_t process_options[] = {pr_set_pdeathsig,
                                             pr_get_pdeathsig,
                                             pr_get_dumpable,
                                             pr_set_dumpable,
                                             pr_get_keepcaps,
                                             pr_set_keepcaps,
                                             pr_set_name,
                                             pr_get_name,
                                             pr_get_seccomp,
                                             pr_set_seccomp,
                                             pr_capbset_read,
                                             pr_capbset_drop,
                                             pr_get_tsc,
                                             pr_get_securebits,
                                             pr_set_securebits,
                                             pr_set_timerslack,
                                             pr_get_timerslack,
                                             pr_task_perf_events_disable,
                                             pr_task_perf_events_enable,
                                             pr_mce_kill,
                                             pr_mce_kill_get,
                                             pr_set_child_subreaper,
                                             pr_get_child_subreaper,
                                             pr_set_no_new_privs,
                                             pr_get_no_new_privs,
                                             pr_get_tid_address,
                                             pr_set_thp_disable,
                                             pr_get_thp_disable,
                                             pr_cap_ambient,
                                             pr_sve_set_vl,
                                             pr_sve_get_vl,
                                             pr_get_speculation_ctrl,
                                             pr_set_speculation_ctrl,
                                             pr_pac_reset_keys,
                                             pr_set_tagged_addr_ctrl,
                                             pr_get_tagged_addr_ctrl,
                                             pr_pac_set_enabled_keys,
                                             pr_pac_get_enabled_keys,
                                             pr_sme_set_vl,
                                             pr_sme_get_vl,
                                             pr_set_mdwe,
                                             pr_get_mdwe,
                                             pr_get_shadow_stack_status,
                                             pr_set_shadow_stack_status,
                                             pr_lock_shadow_stack_status,
                                             pr_futex_hash};

// Three more have numbers that spell a name in capitals. Telling those apart would double the
// filter, and the time that each launch takes to load it; the kernel itself knows no other.
constexpr ArgumentTest spells_a_name{.argument = 0, .mask = 0xE0000000, .value = 0x40000000};
static_assert((pr_get_auxv & spells_a_name.mask) == spells_a_name.value &&
              (pr_set_vma & spells_a_name.mask) == spells_a_name.value &&
              (pr_set_ptracer & spells_a_name.mask) == spells_a_name.value);

constexpr std::uint32_t own_process[] = {0};
constexpr std::uint32_t first_process[] = {1};
// The supervisor keeps its tag on a process in this one.
constexpr std::uint32_t tagging_limit[] = {rlimit_locks};

// `openat2` keeps its flags in memory, so each use of it counts.
constexpr std::string_view changing_calls =
    "creat openat2 truncate mkdir mkdirat mknod mknodat link linkat symlink symlinkat rename "
    "renameat renameat2 unlink unlinkat rmdir connect";
constexpr std::string_view reading_calls = "open openat";
constexpr std::string_view starting_calls = "execve execveat";

Verdict always(std::uint32_t result) { return {.otherwise = result}; }

Verdict if_one_of(std::uint32_t argument, std::span<const std::uint32_t> values,
                  std::uint32_t result, std::uint32_t otherwise) {
  Verdict verdict{.otherwise = otherwise};
  for (const std::uint32_t value : values)
    verdict.branches.push_back(
        {.tests = {{.argument = argument, .value = value}}, .result = result});
  return verdict;
}

Verdict allow_without(std::uint32_t argument, std::uint32_t flags, std::uint32_t otherwise) {
  const ArgumentTest has_none{.argument = argument, .mask = flags, .value = 0};
  return {.branches = {{.tests = {has_none}, .result = give_allow}}, .otherwise = otherwise};
}

class Describer {
 public:
  Describer(const access::Syscalls& rules, const Options& options)
      : rules_(rules), options_(options) {}

  std::uint32_t unlisted() const {
    return rules_.unlisted == access::UnlistedSyscall::kill ? give_kill : refusal(enosys);
  }

  Verdict verdict_on(const access::Syscall& call) const {
    const access::Ruling ruling = rules_.decide(call);
    if (ruling.decision == access::Decision::allow) return on_allowed(call.name);
    return ruling.rules.empty() ? on_unlisted(call.name) : always(refusal(eperm));
  }

 private:
  // A listener, if there is one, hears of it and gives the error itself.
  std::uint32_t refusal(std::uint32_t error) const {
    return options_.notices == Notices::none ? give_errno | error : give_notify;
  }

  Verdict on_unlisted(std::string_view name) const {
    if (name == "clone3" || name.starts_with("io_uring")) return always(give_errno | enosys);
    // LeakSanitizer attaches from a helper process, and waits for ever if that is killed.
    if (name == "ptrace" && unlisted() == give_kill)
      return if_one_of(0, attaching_requests, refusal(enosys), give_kill);
    return always(unlisted());
  }

  Verdict on_allowed(std::string_view name) const {
    if (name == "ioctl") return on_ioctl();
    if (name == "prlimit64") return on_prlimit();
    if (name == "socket") return on_socket();
    if (name == "socketpair") return on_socket_pair();
    // A trusted rule that names one of these lifts the limits on its arguments.
    if (!is_named_by_trusted_rule(name)) {
      if (name == "clone") return allow_without(0, new_namespace_flags, refusal(eperm));
      if (name == "unshare")
        return allow_without(0, new_namespace_flags | clone_newtime, refusal(eperm));
      if (name == "prctl") return on_prctl();
    }
    return options_.notices == Notices::none ? always(give_allow) : on_watched(name);
  }

  Verdict on_watched(std::string_view name) const {
    if (is_listed(changing_calls, name)) return always(give_notify);
    if (options_.notices == Notices::everything && is_listed(reading_calls, name))
      return always(give_notify);
    if (options_.notices >= Notices::starts && is_listed(starting_calls, name))
      return always(give_notify);
    if (options_.notices >= Notices::starts && name == "setrlimit")
      return if_one_of(0, tagging_limit, give_notify, give_allow);
    if (name == "open") return allow_without(1, writing_open_flags, give_notify);
    if (name == "openat") return allow_without(2, writing_open_flags, give_notify);
    // Once ours had gone, a listener of the command's own could let the refused calls through.
    if (name == "seccomp")
      return allow_without(1, seccomp_filter_flag_new_listener, give_errno | ebusy);
    return always(give_allow);
  }

  // A limit on the sandbox's first process would be a way to end a session. Any other process but
  // the caller may be another command's, and have a tag even where ours have none.
  Verdict on_prlimit() const {
    if (options_.notices == Notices::none)
      return if_one_of(0, first_process, give_errno | eperm, give_allow);
    Verdict verdict = if_one_of(0, own_process, give_allow, give_notify);
    if (options_.notices < Notices::starts) return verdict;
    const Branch own_tag{
        .tests = {{.argument = 0, .value = own_process[0]}, {.argument = 1, .value = rlimit_locks}},
        .result = give_notify};
    verdict.branches.insert(verdict.branches.begin(), own_tag);
    return verdict;
  }

  static Verdict on_prctl() {
    Verdict verdict = if_one_of(0, process_options, give_allow, give_errno | einval);
    verdict.branches.push_back({.tests = {spells_a_name}, .result = give_allow});
    return verdict;
  }

  Verdict on_ioctl() const {
    Verdict verdict = if_one_of(1, terminal_injection, give_errno | eperm, give_allow);
    if (options_.notices != Notices::none)
      verdict.branches.push_back(
          {.tests = {{.argument = 1, .value = tiocspgrp}}, .result = give_notify});
    return verdict;
  }

  Verdict on_socket() const {
    std::vector<std::uint32_t> families;
    if (!options_.refuse_unix_sockets) families.push_back(af_unix);
    if (!options_.refuse_internet_sockets) {
      families.push_back(af_inet);
      families.push_back(af_inet6);
    }
    Verdict verdict = if_one_of(0, families, give_allow, give_errno | eafnosupport);
    verdict.branches.push_back(
        {.tests = {{.argument = 0, .value = af_netlink}, {.argument = 2, .value = netlink_route}},
         .result = give_allow});
    return verdict;
  }

  Verdict on_socket_pair() const {
    Branch allowed{.tests = {{.argument = 0, .value = af_unix}}, .result = give_allow};
    // A pair of datagram sockets can still send to any path. SOCK_SEQPACKET has SOCK_STREAM's bit,
    // and SOCK_RAW has SOCK_DGRAM's.
    if (options_.refuse_unix_sockets)
      allowed.tests.push_back(
          {.argument = 1, .mask = sock_stream | sock_dgram, .value = sock_stream});
    return {.branches = {allowed}, .otherwise = give_errno | eafnosupport};
  }

  bool is_named_by_trusted_rule(std::string_view name) const {
    return std::ranges::any_of(rules_.entries, [&](const access::SyscallEntry& entry) {
      return entry.name == name && entry.standing == access::Standing::trusted;
    });
  }

  const access::Syscalls& rules_;
  const Options& options_;
};

}  // namespace

Verdicts verdicts_of(const access::Syscalls& rules, const Options& options) {
  const Describer describer(rules, options);
  Verdicts verdicts{.architecture = options.architecture, .unknown_call = describer.unlisted()};
  for (const access::Syscall& call : access::every_syscall()) {
    const int number = call.number(options.architecture);
    if (number < 0) continue;
    verdicts.calls.push_back(
        {.number = static_cast<std::uint32_t>(number), .verdict = describer.verdict_on(call)});
  }
  return verdicts;
}

}  // namespace vaultc::seccomp
