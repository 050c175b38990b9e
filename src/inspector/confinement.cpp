#include "inspector/confinement.hpp"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <memory>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/linux/confine.hpp"

namespace vaultc::inspector {
namespace {

// An architecture that lacks one of these has another of them in its place.
constexpr std::string_view free_calls =
    "read write readv writev recvmsg shutdown close "
    "epoll_ctl epoll_wait epoll_pwait timerfd_settime "
    "brk munmap mremap madvise futex "
    "clock_gettime gettimeofday time getrandom getpid gettid "
    "rt_sigreturn rt_sigprocmask restart_syscall exit exit_group";

void apply_own_landlock() {
  constexpr int abi_that_closes_tcp = 4;
  constexpr int abi_that_scopes = 6;
  const int abi = exec::kernel_landlock_abi();
  if (abi == 0) return;
  namespace right = landlock::right;
  // All that the first version knows. What later ones add needs one of these, or a refused call.
  exec::apply_landlock({.abi = abi,
                        .handled = right::execute | right::write_file | right::read_file |
                                   right::read_folder | right::change_folder,
                        .closes_tcp = abi >= abi_that_closes_tcp,
                        .is_scoped = abi >= abi_that_scopes});
}

void apply_own_filter() {
  // An error and not a kill: the C library looks for a time zone, and does without.
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ERRNO(EPERM)),
                                                      seccomp_release);
  bool works = filter != nullptr;
  const auto allow = [&](std::string_view name, std::initializer_list<scmp_arg_cmp> only_if = {}) {
    const int call = seccomp_syscall_resolve_name(std::string(name).c_str());
    works = works && (call < 0 || seccomp_rule_add_array(filter.get(), SCMP_ACT_ALLOW, call,
                                                         static_cast<unsigned>(only_if.size()),
                                                         only_if.begin()) == 0);
  };
  for (const std::string_view name : split_words(free_calls)) allow(name);
#ifdef VAULTC_SANITIZE
  // The sanitizers probe memory through a pipe, and look at the signal stack before each throw.
  for (const std::string_view name : {"pipe", "pipe2", "sigaltstack", "sched_yield"}) allow(name);
#endif
  for (const std::string_view name : {"mmap", "mprotect"})
    allow(name, {{.arg = 2, .op = SCMP_CMP_MASKED_EQ, .datum_a = PROT_EXEC, .datum_b = 0}});
  for (const scmp_datum_t request : {F_GETFL, F_SETFL, F_SETFD})
    allow("fcntl", {{.arg = 1, .op = SCMP_CMP_EQ, .datum_a = request}});
  // With this flag, sending connects.
  allow("sendmsg", {{.arg = 2, .op = SCMP_CMP_MASKED_EQ, .datum_a = MSG_FASTOPEN, .datum_b = 0}});
  allow("ioctl", {{.arg = 1, .op = SCMP_CMP_EQ, .datum_a = FIONBIO}});
  allow("setsockopt", {{.arg = 1, .op = SCMP_CMP_EQ, .datum_a = SOL_SOCKET},
                       {.arg = 2, .op = SCMP_CMP_EQ, .datum_a = SO_LINGER}});
  if (!works || seccomp_load(filter.get()) != 0)
    throw Error(ErrorCode::sandbox, "it needs seccomp to confine itself");
}

}  // namespace

void confine_for_good() {
  const rlimit none{};
  if (setrlimit(RLIMIT_CORE, &none) != 0 || prctl(PR_SET_DUMPABLE, 0, 0, 0, 0) != 0)
    throw_system_error("keep its memory private");
  exec::forgo_privileges();
  apply_own_landlock();
  apply_own_filter();
}

}  // namespace vaultc::inspector
