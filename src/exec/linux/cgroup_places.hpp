#pragma once

// Where vaultc may make a cgroup. Moving a process must never free it from a limit that it was
// under, nor disturb a tree that another program manages.
//
// In version 1 that is beneath our own cgroup, if it is the user's. In version 2 a cgroup that has
// processes cannot hand limits down, so it is beside our own, in a tree that was delegated to the
// user, as systemd does with `user@.service`.

#include <optional>
#include <string>
#include <string_view>

namespace vaultc::exec {

struct CgroupPlace {
  std::string parent;
  bool is_version_2 = false;
  std::string inherited_process_limit;  // of the cgroup that is left; empty for none
};

// From the text of `/proc/self/cgroup` and `/proc/self/mountinfo`. `controller` is such as "pids".
std::optional<CgroupPlace> find_cgroup_place(std::string_view controller,
                                             std::string_view memberships,
                                             std::string_view mount_table);

}  // namespace vaultc::exec
