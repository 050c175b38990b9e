#include "exec/linux/command_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/json.hpp"
#include "exec/common/child.hpp"
#include "exec/common/layer_store.hpp"
#include "exec/linux/bound_sockets.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/inner_messages.hpp"

namespace vaultc::exec {
namespace {

int open_handle(const char* path, int flags) {
  const int handle = open(path, flags | O_CLOEXEC);
  if (handle < 0) throw_system_error(std::string("open ") + path);
  return handle;
}

std::vector<OpenGrant> grants_by_descriptor(const recipe::Confinement& confinement,
                                            const Descriptor& ready_layers) {
  std::vector<OpenGrant> grants;
  if (!confinement.socket_folders.empty()) {
    for (Descriptor& socket : open_bound_sockets(confinement.socket_folders))
      grants.push_back({.file = std::move(socket), .rights = landlock::right::reach_socket});
  }
  for (const std::string& name : confinement.later_layers) {
    const auto open_it = [&] {
      return Descriptor(openat(ready_layers.get(), name.c_str(), O_PATH | O_CLOEXEC));
    };
    Descriptor folder = open_it();
    if (!folder) {
      mkdirat(ready_layers.get(), name.c_str(), S_IRWXU);
      folder = open_it();
    }
    grants.push_back({.file = std::move(folder), .rights = confinement.later_rights});
  }
  return grants;
}

}  // namespace

Descriptor open_ready_layers(const recipe::Recipe& recipe) {
  if (recipe.later_layers.empty()) return {};
  return Descriptor(open(ready_folders(recipe.layer_store).c_str(), O_PATH | O_CLOEXEC));
}

Handles Handles::in(Message message) {
  return {.root = message.take_descriptor(0),
          .mount_namespace = message.take_descriptor(1),
          .mount_table = message.take_descriptor(2),
          .listener = message.take_descriptor(3)};
}

void become_command(const recipe::Confinement& confinement, std::span<const int> blocked_signals,
                    const Descriptor& ready_layers, const Channel& channel) {
  // Or `/proc/self` would be closed to us, and our memory to the listener.
  prctl(PR_SET_DUMPABLE, 1);
  // Before Landlock, which may not let them be opened.
  std::vector<int> handles = {open_handle("/", O_PATH), open_handle("/proc/self/ns/mnt", O_RDONLY),
                              open_handle("/proc/self/mountinfo", O_RDONLY)};
  seal_descriptors();
  forgo_privileges();
  if (confinement.ruleset)
    apply_landlock(*confinement.ruleset, grants_by_descriptor(confinement, ready_layers));

  // The filter goes in last, so that nothing here depends on what it allows.
  Descriptor listener;
  if (!confinement.listening_filter.empty())
    listener = apply_seccomp_with_listener(confinement.listening_filter);
  if (!listener && confinement.needs_listener)
    throw Error(ErrorCode::sandbox,
                "programs must be judged as they start, but seccomp gives no listener");
  if (listener) handles.push_back(listener.get());
  if (!channel.send(Inner::started, {}, handles)) _exit(exit_failed);
  block_only(blocked_signals);
  if (!listener && !confinement.filter.empty()) apply_seccomp(confinement.filter);
  execute(confinement.command, confinement.environment);
}

void finish_inner_child(const Channel& channel, const std::function<void()>& work) {
  try {
    work();
    _exit(0);
  } catch (const std::exception& error) {
    channel.send(Inner::failed, encode_fields({{"complaint", error.what()}}));
  }
  _exit(exit_failed);
}

}  // namespace vaultc::exec
