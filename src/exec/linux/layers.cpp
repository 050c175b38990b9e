#include "exec/linux/layers.hpp"

#include "backends/bwrap/bwrap.hpp"
#include "base/text.hpp"
#include "exec/common/preparation.hpp"
#include "exec/linux/confine.hpp"
#include "exec/linux/probes.hpp"

namespace vaultc::exec {

Layers hoped_for_layers(const plan::Plan& plan, const LaunchOptions& options) {
  const auto uses = [&](const char* layer) { return !contains(options.without, layer); };
  return {.bubblewrap = uses("bwrap") ? find_helper("bwrap", plan) : std::nullopt,
          .fresh_proc = uses("proc"),
          .nftables = uses("nftables"),
          .seccomp = uses("seccomp"),
          .landlock_abi = uses("landlock")
                              ? std::min({kernel_landlock_abi(), landlock::newest_abi,
                                          options.landlock_abi.value_or(landlock::newest_abi)})
                              : 0};
}

Layers probed_layers(Layers layers) {
  if (!layers.bubblewrap || !try_bubblewrap(*layers.bubblewrap, false).works) {
    layers.bubblewrap.reset();
    return layers;
  }
  layers.fresh_proc = layers.fresh_proc && try_bubblewrap(*layers.bubblewrap, true).works;
  layers.own_namespaces = try_own_namespaces().works;
  return layers;
}

plan::FidelityReport layers_fidelity(const plan::Plan& plan, const Layers& layers) {
  std::vector<plan::FidelityReport> reports;
  if (layers.bubblewrap) reports.push_back(bwrap::fidelity(plan, layers.has_gateway(plan)));
  if (layers.uses_landlock())
    reports.push_back(landlock::fidelity(plan, layers.landlock_options()));
  if (layers.seccomp) reports.push_back(seccomp::fidelity(plan, layers.seccomp_options()));
  return platform_fidelity(plan, std::move(reports));
}

std::string what_is_weaker(const plan::Plan& plan, const Layers& layers) {
  std::vector<std::string> gaps;
  if (!layers.bubblewrap) {
    gaps.emplace_back(
        "without bubblewrap, protected files inside writable folders (Git's hooks, policies) and "
        "all files' modes can be changed, other processes can be seen");
    if (layers.landlock_abi < 6) gaps.back() += " and signalled";
    if (layers.landlock_abi < 3) gaps.back() += ", any of the user's files can be truncated";
    gaps.back() += layers.seccomp ? ", and there is no network" : ", and the network is not closed";
  } else {
    if (!layers.fresh_proc) gaps.emplace_back("without a fresh /proc, other processes can be seen");
    if (!layers.uses_landlock()) gaps.emplace_back("without Landlock, only mounts confine files");
    if (!layers.own_namespaces && !plan.hosts.is_closed())
      gaps.emplace_back("without namespaces of vaultc's own, no host can be reached");
  }
  if (!layers.seccomp) gaps.emplace_back("without seccomp, no system call is filtered");
  return gaps.empty() ? "" : "weaker sandbox: " + join(gaps, "; ");
}

}  // namespace vaultc::exec
