#pragma once

#include <sys/types.h>

namespace vaultc::exec {

struct Ids {
  uid_t user = 0;
  gid_t group = 0;

  static Ids own();
};

// For a process that has just made a user namespace: keeps the ids that it had outside.
void map_ids(Ids ids);

// A new user namespace in which we keep our ids, with the other namespaces in `flags`.
void enter_new_namespaces(int flags);

}  // namespace vaultc::exec
