#pragma once

// The cgroups that hold one command's limits: one in version 2, and one for each resource in
// version 1. Address space is never limited, since the JVM, Go and ASan reserve far more of it than
// they use.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "access/limits.hpp"
#include "base/descriptor.hpp"
#include "exec/linux/cgroup_places.hpp"

namespace vaultc::exec {

// Whether the kernel has killed a process there because of this cgroup's own limit, `most`.
bool has_run_out_of_memory(const std::string& cgroup, bool is_version_2, std::uint64_t most);

class Cgroups {
 public:
  Cgroups() = default;
  Cgroups(const Cgroups&) = delete;
  // Removes those that have no process left. A later launch removes the others.
  ~Cgroups();

  // False if this machine gives no cgroup for it.
  bool hold(access::Resource resource, std::uint64_t most);
  // Moves the calling process, which has one thread, into them. False, with `errno` set, if not.
  bool join() const;
  // Whether the kernel has killed a process for memory, or refused a new one.
  bool has_met(access::Resource resource) const;

 private:
  struct Group {
    std::string folder;
    Descriptor entrance;
  };

  struct MemoryLimit {
    std::string folder;
    bool is_version_2 = false;
    std::uint64_t most = 0;
  };

  // Its folder; empty if it cannot be made.
  std::string group_in(const CgroupPlace& place);

  std::vector<Group> groups_;
  std::optional<MemoryLimit> memory_;
  std::string process_events_;  // the file that counts
};

}  // namespace vaultc::exec
