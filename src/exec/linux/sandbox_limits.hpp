#pragma once

// One sandbox's limits: in cgroups where it can have them, and otherwise measured.

#include <span>

#include "exec/linux/cgroups.hpp"
#include "exec/linux/usage_meter.hpp"

namespace vaultc::exec {

class SandboxLimits {
 public:
  // Notes in `abilities` which of them the kernel holds. `own_processes` are vaultc's, which will
  // be in the cgroups too.
  void hold(const access::Limits& limits, int own_processes, recipe::Abilities& abilities);
  // For the sandbox's first process. Throws if it cannot.
  void join() const;
  bool has_met(access::Resource resource) const { return cgroups_.has_met(resource); }

  // `mounts`, beneath `root`, are those that the command has to itself. What it puts in their
  // temporary folders is memory too.
  Usage usage(const ProcessTest& is_commands, std::uint64_t memory_of_interest, int root = -1,
              std::span<const bwrap::Mount> mounts = {}) const;

 private:
  Cgroups cgroups_;
  mutable UsageMeter meter_;
};

}  // namespace vaultc::exec
