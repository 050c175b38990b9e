#include "exec/linux/user_namespace.hpp"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"

namespace vaultc::exec {

Ids Ids::own() { return {.user = geteuid(), .group = getegid()}; }

void write_setting(const char* path, std::string_view value) {
  const Descriptor file(open(path, O_WRONLY | O_CLOEXEC));
  if (!file || !write_all(file.get(), value)) throw_system_error(std::string("write ") + path);
}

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
