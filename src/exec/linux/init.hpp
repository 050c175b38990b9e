#pragma once

// A lone command's parent. Under bubblewrap it is vaultc again, as the sandbox's first process:
// Landlock forbids mounting, so it has to be applied from inside. It stays outside the Landlock
// domain and the filter, relays signals, and takes every process with it when it ends.

#include "exec/common/channel.hpp"

namespace vaultc::exec {

// Returns when the command and all that it started have ended.
void run_init(const Channel& channel, const Channel& socket_channel);

}  // namespace vaultc::exec
