#include "exec/common/callers.hpp"

#include <unistd.h>

namespace vaultc::exec {

// A shell that is given one command becomes that command.
std::optional<pid_t> calling_program() {
  const pid_t parent = getppid();
  return parent > 1 ? std::optional(parent) : std::nullopt;
}

Invocation invocation_of(pid_t) { return {}; }

Descriptor watch_for_exit(pid_t) { return {}; }

}  // namespace vaultc::exec
