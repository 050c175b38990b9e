#include "exec/linux/user_namespace.hpp"

#include <sched.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "exec/linux/kernel_settings.hpp"

namespace vaultc::exec {

Ids Ids::own() { return {.user = geteuid(), .group = getegid()}; }

void map_ids(Ids ids) {
  write_setting("/proc/self/setgroups", "deny");
  write_setting("/proc/self/uid_map", format_text("{0} {0} 1", ids.user));
  write_setting("/proc/self/gid_map", format_text("{0} {0} 1", ids.group));
}

void enter_new_namespaces(int flags) {
  const Ids ids = Ids::own();
  if (unshare(CLONE_NEWUSER | flags) != 0) throw_system_error("make a user namespace");
  map_ids(ids);
}

}  // namespace vaultc::exec
