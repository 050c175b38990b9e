#include "exec/common/executor.hpp"

#include <sched.h>
#include <unistd.h>

#include "backends/recipe/recipe.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/common/helpers.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/init.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/probes.hpp"
#include "host/process.hpp"

namespace vaultc::exec {

plan::Platform native_platform() { return plan::Platform::gnu_linux; }

recipe::Abilities hoped_for_abilities(const Withheld& withheld) {
  const auto may_use = [&](Layer layer) { return !contains(withheld.layers, layer); };
  const int newest_wanted =
      std::min(landlock::newest_abi, withheld.newest_landlock_abi.value_or(landlock::newest_abi));
  const bool has_mount_attributes = kernel_has_mount_attributes();
  return {.mounts = may_use(Layer::bubblewrap) && host::find_program("bwrap", host::system_path),
          .mount_attributes = has_mount_attributes,
          .fresh_proc = may_use(Layer::fresh_proc),
          // Under that restriction it would cost most launches a second attempt.
          .staging = may_use(Layer::staging) && !apparmor_restricts_namespaces(),
          .nftables = may_use(Layer::nftables),
          .overlays = has_mount_attributes,
          .seccomp = may_use(Layer::seccomp),
          .listener = may_use(Layer::listener),
          .landlock_abi =
              may_use(Layer::landlock) ? std::min(kernel_landlock_abi(), newest_wanted) : 0};
}

bool seems_to_refuse_namespaces() { return unshare(0) != 0; }

recipe::Abilities probed_abilities(recipe::Abilities abilities, const plan::Plan& plan) {
  const std::optional<std::string> bubblewrap = find_helper("bwrap", plan);
  if (!abilities.mounts || !bubblewrap || !try_bubblewrap(*bubblewrap).works) {
    abilities.mounts = false;
    return abilities;
  }
  abilities.mount_modes = has_mount_modes(*bubblewrap);
  abilities.fresh_proc = abilities.fresh_proc && try_fresh_proc(*bubblewrap).works;
  abilities.own_namespaces = try_own_namespaces().works;
  abilities.nftables = abilities.nftables && abilities.own_namespaces && try_nftables().works;
  return abilities;
}

void serve_if_helper(std::span<char*> words) {
  if (words.size() != 2 || words[1] != recipe::init_argument) return;
  finish_child([] {
    close(recipe::library_folder_descriptor);  // `..` would lead from there to all the host's files
    run_init(Channel(Descriptor(recipe::channel_descriptor)),
             Channel(Descriptor(recipe::socket_channel_descriptor)));
  });
}

}  // namespace vaultc::exec
