#pragma once

// Which layers a launch uses, and the artifacts that they then need.

#include <optional>
#include <string>

#include "backends/landlock/landlock.hpp"
#include "backends/seccomp/seccomp.hpp"
#include "exec/common/executor.hpp"

namespace vaultc::exec {

struct Layers {
  std::optional<std::string> bubblewrap;  // its path
  bool fresh_proc = true;
  bool own_namespaces = true;  // vaultc may make some itself, which the gateway needs
  bool nftables = true;
  bool seccomp = true;
  int landlock_abi = 0;

  // ABI 1 cannot allow moving a file between folders, so it is used only as a last resort.
  bool uses_landlock() const { return landlock_abi >= (bubblewrap ? 2 : 1); }
  bool has_gateway(const plan::Plan& plan) const {
    return bubblewrap && own_namespaces && !plan.hosts.is_closed();
  }
  landlock::Options landlock_options() const { return {landlock_abi, bubblewrap.has_value()}; }
  seccomp::Options seccomp_options() const {
    return {.refuse_internet_sockets = !bubblewrap,
            .refuse_unix_sockets = !bubblewrap && landlock_abi < 9};
  }
};

// All that the machine seems to have. Trying them is left to the launch, which is quicker.
Layers hoped_for_layers(const plan::Plan& plan, const LaunchOptions& options);
// After a launch failed to start: what real probes show to work.
Layers probed_layers(Layers hoped_for);

plan::FidelityReport layers_fidelity(const plan::Plan& plan, const Layers& layers);
// One line, or empty if nothing is weaker.
std::string what_is_weaker(const plan::Plan& plan, const Layers& layers);

}  // namespace vaultc::exec
