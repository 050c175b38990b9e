#include "exec/linux/probes.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "backends/recipe/recipe.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/common/layer_store.hpp"
#include "exec/common/private_folder.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/kernel_settings.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/netlink.hpp"
#include "exec/linux/overlays.hpp"
#include "exec/linux/user_namespace.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::exec {
namespace {

Probe in_child(std::string layer, std::string detail, std::string remedy,
               const std::function<void()>& attempt) {
  Pipe errors = make_pipe();
  const pid_t child = start_child("start a probe", [&] {
    dup2(errors.write_end.get(), STDERR_FILENO);
    attempt();
  });
  errors.write_end.reset();
  const std::string complaint = read_all(errors.read_end.get(), 4096).value_or("");
  if (wait_for(child) == 0) return {std::move(layer), true, std::move(detail)};
  return {std::move(layer), false, replace_all(trim(complaint), "vaultc: ", ""), std::move(remedy)};
}

std::string namespace_remedy() {
  if (apparmor_restricts_namespaces()) {
    return "AppArmor restricts user namespaces: sudo install -m 644 "
           "/usr/share/vaultc/apparmor/vaultc /etc/apparmor.d/ && sudo apparmor_parser -r "
           "/etc/apparmor.d/vaultc";
  }
  if (read_setting("/proc/sys/kernel/unprivileged_userns_clone") == "0")
    return "sudo sysctl -w kernel.unprivileged_userns_clone=1";
  if (read_setting("/proc/sys/user/max_user_namespaces") == "0")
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

// As its own first process, the program leaves no orphan for ours to clear away.
host::Captured ask_version_in_bubblewrap(const std::string& program, std::string_view options) {
  std::vector<std::string> command = {program};
  for (const std::string_view words :
       {std::string_view("--as-pid-1 --unshare-user --unshare-pid --unshare-net --unshare-ipc "
                         "--unshare-uts --ro-bind / / --dev /dev"),
        options}) {
    for (const std::string_view word : split_words(words)) command.emplace_back(word);
  }
  command.insert(command.end(), {program, "--version"});
  return host::capture(command, {.with_errors = true});
}

// In the user's own state folder, since it is that disk which must hold a layer.
void write_through_a_layer(const std::string& store, const std::string& folder) {
  const recipe::Recipe recipe{.layer_store = store, .layers = {recipe::layer_for(folder)}};
  enter_new_namespaces(CLONE_NEWNS);
  mount_layers_for_bubblewrap(recipe);
  host::make_folders(child_path(merged_folder(store, recipe.layers[0]), "new"));
  if (host::real_disk().status(child_path(folder, "new")).kind != FileKind::missing)
    throw Error(ErrorCode::sandbox, "a write went through the layer");
}

Probe try_overlays(const std::string& home, const Probe& bubblewrap, const Probe& namespaces) {
  const auto failure = [](const std::string& cause, std::string remedy) {
    return Probe{"overlays", false, cause + ", so scratch folders are read-only",
                 std::move(remedy)};
  };
  for (const Probe* needed : {&bubblewrap, &namespaces}) {
    if (!needed->works) return failure("they need " + needed->layer, needed->remedy);
  }
  if (!kernel_has_mount_attributes())
    return failure("the kernel is too old", "use Linux 5.12 or later");
  const std::optional<LayerStore> store = LayerStore::take(home);
  if (!store || !layer_obstacles(store->path()))
    return failure("~/.local/state/vault cannot hold a layer",
                   "put it on a writable local disk, not on overlayfs, NFS or FUSE; in a "
                   "container, mount a volume there");
  const PrivateFolder folder;
  return in_child("overlays", "a write to a scratch folder went to its layer",
                  "sudo modprobe overlay",
                  [&] { write_through_a_layer(store->path(), folder.path()); });
}

}  // namespace

bool apparmor_restricts_namespaces() {
  return read_setting("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1";
}

Probe try_bubblewrap(const std::string& program) {
  const host::Captured result = ask_version_in_bubblewrap(program, "");
  Probe probe{"bubblewrap", result.status == 0, std::string(trim(result.output))};
  if (!probe.works)
    probe.remedy = has_text(result.output, "Unknown option") ? "install bubblewrap 0.4 or later"
                                                             : namespace_remedy();
  return probe;
}

Probe try_fresh_proc(const std::string& program) {
  const host::Captured result = ask_version_in_bubblewrap(program, "--proc /proc");
  if (result.status == 0) return {"fresh /proc", true, "other processes are hidden"};
  return {"fresh /proc", false, std::string(trim(result.output)),
          "in a container, start it with --security-opt systempaths=unconfined"};
}

bool has_mount_modes(const std::string& program) {
  return has_text(
      host::capture(std::vector<std::string>{program, "--help"}, {.with_errors = true}).output,
      "--perms");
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

std::vector<Probe> probe(const std::string& home) {
  const std::optional<std::string> program = host::find_program("bwrap", host::system_path);
  const Probe bubblewrap = program ? try_bubblewrap(*program)
                                   : Probe{"bubblewrap", false, "it is not installed",
                                           "sudo apt-get install bubblewrap"};
  const Probe namespaces = try_own_namespaces();
  std::vector<Probe> probes = {bubblewrap};
  if (program && bubblewrap.works) probes.push_back(try_fresh_proc(*program));
  probes.insert(probes.end(), {try_landlock(), try_seccomp(), namespaces});
  if (namespaces.works) probes.push_back(try_nftables());
  probes.push_back(try_overlays(home, bubblewrap, namespaces));
  return probes;
}

}  // namespace vaultc::exec
