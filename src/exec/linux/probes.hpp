#pragma once

// Each tries one layer for real, in a process of its own.

#include <string>

#include "exec/common/executor.hpp"

namespace vaultc::exec {

Probe try_bubblewrap(const std::string& program, bool fresh_proc);
Probe try_own_namespaces();
Probe try_nftables();

}  // namespace vaultc::exec
