#pragma once

#include <sys/types.h>

#include <functional>
#include <span>
#include <string_view>

#include "base/descriptor.hpp"
#include "exec/common/child.hpp"

namespace vaultc::exec {

// Runs `work` in a new process that borrows our memory, which saves copying the page tables. The
// calling thread waits for it to exec or end.
pid_t start_until_exec(const std::function<void()>& work);

// `fork`, with these flags of `clone`. The caller must have no other thread.
pid_t fork_with(int flags);

// For a forked process that will not exec. The standard streams stay too.
void close_all_but(std::initializer_list<int> kept);

Descriptor file_in_memory(std::string_view content);

}  // namespace vaultc::exec
