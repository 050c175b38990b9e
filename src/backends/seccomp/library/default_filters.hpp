#pragma once

// The filters that libseccomp made when vaultc was built: all that a policy with no `syscall_rule`
// can need on this architecture.

#include "backends/seccomp/bpf.hpp"
#include "backends/seccomp/options.hpp"

namespace vaultc::seccomp {

// Empty if it is not one of them.
std::span<const Instruction> default_filter(const access::Syscalls& rules, const Options& options);

}  // namespace vaultc::seccomp
