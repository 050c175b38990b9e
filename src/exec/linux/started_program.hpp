#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <set>
#include <tuple>

#include "exec/common/listener.hpp"

namespace vaultc::exec {

// It remembers the binaries that it has seen, since a build starts the same few again and again.
class Glancer {
 public:
  // `root` is the command's root folder.
  Glance at(int root, const Call& call);

 private:
  // Each by its device, its inode and its last change.
  std::set<std::tuple<std::uint64_t, std::uint64_t, std::chrono::nanoseconds>> binaries_;
};

// For a call of the kind `execute`. `root` is the command's root folder.
Starting read_starting(int root, const Call& call);

// The files as that thread sees them. It lists no folder.
std::unique_ptr<host::Disk> readable_disk(int root, pid_t thread);

}  // namespace vaultc::exec
