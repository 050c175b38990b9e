#pragma once

// Each tries one layer for real, in a process of its own.

#include <string>

#include "exec/common/executor.hpp"

namespace vaultc::exec {

// As on Ubuntu, where only a program with a profile may use them.
bool apparmor_restricts_namespaces();

Probe try_bubblewrap(const std::string& program);
// These two are for a bubblewrap that works.
Probe try_fresh_proc(const std::string& program);
bool has_mount_modes(const std::string& program);
Probe try_own_namespaces();
Probe try_nftables();

}  // namespace vaultc::exec
