#pragma once

// The program on whose behalf this process runs. Each `exec/OS/` defines these.

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::exec {

// The nearest ancestor that is more than a shell which was given one command line.
std::optional<pid_t> calling_program();

struct Invocation {
  std::vector<std::string> words;
  bool has_terminal = false;  // as its input and its output
};

// Empty where the system cannot tell.
Invocation invocation_of(pid_t process);

// Polls readable once the process has exited. Invalid where the system cannot tell.
Descriptor watch_for_exit(pid_t process);

}  // namespace vaultc::exec
