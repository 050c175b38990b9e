#pragma once

#include <memory>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// For a call of the kind `execute`. `root` is the command's root folder.
Starting read_starting(int root, const Call& call);

// The files as that thread sees them. It lists no folder.
std::unique_ptr<host::Disk> readable_disk(int root, pid_t thread);

}  // namespace vaultc::exec
