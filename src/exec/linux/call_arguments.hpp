#pragma once

#include <array>
#include <cstdint>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// Fills in the call's kind and what it names, from its registers and its thread's memory.
void read_arguments(Call& call, const std::array<std::uint64_t, 6>& arguments);

// The arguments or the variables of an `execute` call. Gives `runs` if they could all be read.
Starting::Outlook read_strings(pid_t thread, std::uint64_t list, std::vector<std::string>& strings);

// `path` from the thread's descriptor `folder`, or AT_FDCWD. Empty if that cannot be known.
std::string made_absolute(pid_t thread, int folder, const std::string& path);

// Reads the call's path a few times more.
bool path_changes(const Call& call);

}  // namespace vaultc::exec
