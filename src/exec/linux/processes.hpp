#pragma once

// Finding processes through `/proc`. Ids are those of the `/proc` that the caller sees.

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vaultc::exec {

std::vector<pid_t> all_processes();
// A line of the process's `status`, such as `PPid`; empty if it has gone.
std::string process_field(pid_t process, std::string_view name);
// Its id in its own namespace.
std::string innermost_id(pid_t process);
std::vector<pid_t> children_of(pid_t parent);

}  // namespace vaultc::exec
