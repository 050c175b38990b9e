#pragma once

// The files as a command sees them, looked at from outside its sandbox.

#include <sys/types.h>

#include <string>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// `root` is the command's root folder, and `thread` the one that `/proc/self` then means.
Found find_for_command(int root, pid_t thread, const std::string& path, LastLink last);

// `path` holds no link.
host::FileStatus status_for_command(int root, const std::string& path);

}  // namespace vaultc::exec
