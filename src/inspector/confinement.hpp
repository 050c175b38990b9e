#pragma once

namespace vaultc::inspector {

// Afterwards this process can use the descriptors that it has or is sent, and memory. It can open,
// connect to, start and signal nothing, and it cannot be traced or dumped. Throws if seccomp is
// missing; Landlock is a second layer, where the kernel has it.
void confine_for_good();

}  // namespace vaultc::inspector
