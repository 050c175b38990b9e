#pragma once

// Makes a filter with libseccomp. This folder is built only for Linux.

#include "backends/seccomp/bpf.hpp"
#include "backends/seccomp/verdicts.hpp"

namespace vaultc::seccomp {

// Calls are added by number, since libseccomp cannot name the newest. It takes numbers only for
// the architecture that it runs on.
bool library_serves(access::Architecture architecture);
Code make_with_library(const Verdicts& verdicts);

}  // namespace vaultc::seccomp
