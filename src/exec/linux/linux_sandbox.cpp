#include "exec/linux/linux_sandbox.hpp"

#include "exec/linux/mounting.hpp"
#include "exec/linux/overlays.hpp"
#include "exec/linux/seccomp_listener.hpp"

namespace vaultc::exec {

int LinuxSandbox::mount_news() const { return has_mounts_ ? handles_.mount_table.get() : -1; }

bool LinuxSandbox::is_unguarded(const std::string& path) const {
  return has_mounts_ && is_bare_in(handles_.root.get(), path);
}

void LinuxSandbox::guard(const std::string& path, bool hides_it) {
  guard_in(handles_.mount_namespace, path, hides_it);
}

bool LinuxSandbox::add_layer(const std::string& plain, const std::string& folder) {
  return mount_plain_layer(handles_.mount_namespace, plain, folder);
}

void LinuxSandbox::take_handles(Message started, const recipe::Recipe& recipe) {
  handles_ = Handles::in(std::move(started));
  has_mounts_ = recipe.abilities.mounts;
  if (handles_.listener)
    listener_ =
        make_listener(std::move(handles_.listener), handles_.root.get(), recipe.confinement.filter);
}

void LinuxSandbox::drop_handles() {
  listener_.reset();
  handles_ = {};
}

}  // namespace vaultc::exec
