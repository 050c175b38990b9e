#pragma once

// Finding processes through `/proc`. Ids are those of the `/proc` that the caller sees.

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include <optional>
#include "base/descriptor.hpp"

namespace vaultc::exec {

std::vector<pid_t> all_processes();
// A line of the process's `status`, such as `PPid`; empty if it has gone.
std::string process_field(pid_t process, std::string_view name);
// Nothing if it has gone.
std::optional<pid_t> parent_process(pid_t process);

// A descriptor that stays this process's even if its id is used again. Invalid if it has gone.
Descriptor open_process(pid_t process);

// Its id in its own namespace.
std::string innermost_id(pid_t process);
std::vector<pid_t> children_of(pid_t parent);

// Those that share a namespace of this `kind`, such as "mnt", with the open file `reference`.
std::vector<pid_t> processes_in(const Descriptor& reference, std::string_view kind);
bool is_in(const Descriptor& reference, std::string_view kind, pid_t process);
// Kills them until none is left.
void end_processes_in(const Descriptor& mount_namespace);

}  // namespace vaultc::exec
