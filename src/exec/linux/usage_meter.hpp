#pragma once

// What a command's processes hold, from `/proc`, where there is no cgroup to count it.
//
// Memory is what cannot simply be dropped: private and shared pages, and swap, but not the cache of
// files. Adding up each process's own figure is quick, and counts twice what a `fork` shares. So a
// sum that is over the limit is made again from the kernel's exact shares, which is slower.

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "exec/common/sandbox.hpp"

namespace vaultc::exec {

// Whether a process is the command's; nothing if that cannot be told just now.
using ProcessTest = std::function<std::optional<bool>(pid_t)>;

// For those that descend from `ancestor` by at least `generations`.
ProcessTest descendants_of(pid_t ancestor, int generations);

class UsageMeter {
 public:
  // `in_files` is the memory that the sandbox's own file systems hold.
  Usage measure(const ProcessTest& is_commands, std::uint64_t memory_of_interest,
                std::uint64_t in_files);

 private:
  struct Known {
    std::uint64_t inode = 0;  // in `/proc`; another process of the same id has another
    bool is_commands = false;
  };

  std::vector<pid_t> find_processes(const ProcessTest& is_commands);

  // Each process on the machine is tested once.
  std::unordered_map<pid_t, Known> known_;
};

}  // namespace vaultc::exec
