// A kernel gives each process one listener at most, and a container's runtime may have taken it.
// The runtime's own filter, or Yama, may also keep us from another process's memory. So it is
// tried in a child, unless none of these is there: that child is a twentieth of a command's start.

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/seccomp/bpf.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/common/executor.hpp"
#include "exec/common/starting.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/doors.hpp"
#include "exec/linux/kernel_settings.hpp"
#include "exec/linux/process_tags.hpp"

namespace vaultc::exec {
namespace {

bool can_read_memory_of(pid_t child) {
  char byte = 0;
  const iovec place{.iov_base = &byte, .iov_len = 1};  // it is at the same address there
  return process_vm_readv(child, &place, 1, &place, 1, 0) == 1;
}

bool nothing_is_in_the_way() {
  const std::string label = read_setting("/proc/self/attr/current");  // AppArmor's or SELinux's
  const std::string yama = read_setting("/proc/sys/kernel/yama/ptrace_scope");
  return prctl(PR_GET_SECCOMP) == SECCOMP_MODE_DISABLED && kernel_has_listeners() &&
         (label.empty() || label == "unconfined") && (yama.empty() || yama == "0" || yama == "1") &&
         prctl(PR_GET_DUMPABLE) == 1 && can_read_memory_of(getpid()) && read_tag(0) == tag_limit;
}

bool can_listen_to_a_child() {
  if (nothing_is_in_the_way()) return true;
  const std::string allow_all = seccomp::to_bytes(
      seccomp::Code{{.opcode = seccomp::Opcode::give, .operand = seccomp::give_allow}});
  Pipe release = make_pipe();
  const pid_t child = fork();
  if (child < 0) return false;
  if (child == 0) {
    finish_child([&] {
      release.write_end.reset();
      read_all(release.read_end.get(), 0);
      forgo_privileges();
      _exit(apply_seccomp_with_listener(allow_all) ? 0 : 1);
    });
  }
  const bool can_look =
      can_read_memory_of(child) && read_tag(child) == tag_limit && write_tag(child, 0);
  release.write_end.reset();
  return wait_for(child) == 0 && can_look;
}

// A container usually makes these settings read-only.
bool can_pass_marks_on() {
  struct statvfs mount {};
  return statvfs(marks_setting, &mount) == 0 && (mount.f_flag & ST_RDONLY) == 0;
}

}  // namespace

Supervision probed_supervision(const Withheld& withheld) {
  const bool sees_starts = !contains(withheld.layers, Layer::seccomp) &&
                           !contains(withheld.layers, Layer::listener) && can_listen_to_a_child();
  return {.sees_starts = sees_starts, .marks_sockets = sees_starts && can_pass_marks_on()};
}

}  // namespace vaultc::exec
