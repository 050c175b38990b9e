#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <string_view>

#include "base/descriptor.hpp"

namespace vaultc::exec {

// Runs `work` in a new process that borrows our memory, which saves copying the page tables. The
// calling thread waits for it to exec or end.
pid_t start_until_exec(std::function<void()> work);

// `fork`, with these flags of `clone`. The caller must have no other thread.
pid_t fork_with(int flags);

// Waits for a child to end, and gives its status.
int wait_for(pid_t child);

// Gives the descriptors the numbers from `first` on, and keeps them across exec.
void renumber_descriptors(std::span<const int> descriptors, int first);

Descriptor file_in_memory(std::string_view content);

}  // namespace vaultc::exec
