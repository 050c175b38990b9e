#include "exec/linux/probes.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/recipe/recipe.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/netlink.hpp"
#include "exec/linux/user_namespace.hpp"
#include "host/disk.hpp"
#include "host/process.hpp"

namespace vaultc::exec {
namespace {

Probe in_child(std::string layer, std::string detail, std::string remedy,
               const std::function<void()>& attempt) {
  Pipe errors = make_pipe();
  const pid_t child = fork();
  if (child < 0) throw_system_error("start a probe");
  if (child == 0) {
    dup2(errors.write_end.get(), STDERR_FILENO);
    finish_child(attempt);
  }
  errors.write_end.reset();
  const std::string complaint = read_all(errors.read_end.get(), 4096).value_or("");
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0) return {std::move(layer), true, std::move(detail)};
  return {std::move(layer), false, replace_all(trim(complaint), "vaultc: ", ""), std::move(remedy)};
}

std::string namespace_remedy() {
  const auto setting = [](const std::string& name) {
    return std::string(trim(host::real_disk().read_start("/proc/sys/" + name)));
  };
  if (setting("kernel/apparmor_restrict_unprivileged_userns") == "1") {
    return "AppArmor restricts user namespaces: sudo install -m 644 "
           "/usr/share/vaultc/apparmor/vaultc /etc/apparmor.d/ && sudo apparmor_parser -r "
           "/etc/apparmor.d/vaultc";
  }
  if (setting("kernel/unprivileged_userns_clone") == "0")
    return "sudo sysctl -w kernel.unprivileged_userns_clone=1";
  if (setting("user/max_user_namespaces") == "0")
    return "sudo sysctl -w user.max_user_namespaces=15000";
  return "in a container, start it with --security-opt seccomp=unconfined --security-opt "
         "apparmor=unconfined";
}

Probe try_landlock() {
  const int abi = kernel_landlock_abi();
  const std::string detail =
      format_text("ABI {}{}", abi,
                  abi < recipe::abi_that_guards_sockets
                      ? "; below 9, only the host's sockets that exist at launch are hidden"
                      : "");
  return in_child("landlock", detail,
                  "use Linux 5.19 or later, with `landlock` in the boot option lsm=", [] {
                    forgo_privileges();
                    apply_landlock({.handled = landlock::right::read_folder});
                    if (open("/", O_RDONLY | O_CLOEXEC) >= 0)
                      throw Error(ErrorCode::sandbox, "a read that it should refuse succeeded");
                  });
}

Probe try_seccomp() {
  return in_child("seccomp", "ptrace is refused", "use a kernel built with CONFIG_SECCOMP_FILTER",
                  [] {
                    forgo_privileges();
                    apply_seccomp(seccomp::to_bytes(seccomp::compile(plan::Plan{})));
                    if (ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0)
                      throw Error(ErrorCode::sandbox, "ptrace succeeded");
                  });
}

}  // namespace

Probe try_bubblewrap(const std::string& program, bool fresh_proc) {
  std::vector<std::string> command = {program};
  for (const std::string_view word :
       split_words("--unshare-user --unshare-pid --unshare-net --unshare-ipc --unshare-uts "
                   "--ro-bind / / --dev /dev --perms 1777 --tmpfs /dev/shm"))
    command.emplace_back(word);
  if (fresh_proc) command.insert(command.end(), {"--proc", "/proc"});
  command.insert(command.end(), {program, "--version"});
  const host::Captured result = host::capture(command, {.with_errors = true});
  const std::string remedy =
      has_text(result.output, "Unknown option") ? "install bubblewrap 0.5 or later"
      : fresh_proc ? "in a container, start it with --security-opt systempaths=unconfined"
                   : namespace_remedy();
  const bool works = result.status == 0;
  return {fresh_proc ? "fresh /proc" : "bubblewrap", works,
          works && fresh_proc ? "other processes are hidden" : std::string(trim(result.output)),
          works ? "" : remedy};
}

Probe try_own_namespaces() {
  return in_child("namespaces", "the gateway can have a network of its own", namespace_remedy(),
                  [] {
                    enter_new_namespaces(CLONE_NEWNET);
                    route_everything_to_loopback();
                  });
}

Probe try_nftables() {
  return in_child("nftables", "any TCP client can reach an allowed host",
                  "sudo modprobe -a nf_tables nft_chain_nat nft_redir; until then, only clients "
                  "that use proxy variables reach allowed hosts",
                  [] {
                    enter_new_namespaces(CLONE_NEWNET);
                    if (!install_redirects(nftables::redirects({}), recipe::redirect_port))
                      throw_system_error("install the redirect");
                  });
}

std::vector<Probe> probe() {
  const std::optional<std::string> bubblewrap = host::find_program("bwrap", host::system_path);
  std::vector<Probe> probes = {bubblewrap ? try_bubblewrap(*bubblewrap, false)
                                          : Probe{"bubblewrap", false, "it is not installed",
                                                  "sudo apt-get install bubblewrap"}};
  if (bubblewrap && probes[0].works) probes.push_back(try_bubblewrap(*bubblewrap, true));
  probes.insert(probes.end(), {try_landlock(), try_seccomp(), try_own_namespaces()});
  if (probes.back().works) probes.push_back(try_nftables());
  return probes;
}

}  // namespace vaultc::exec
