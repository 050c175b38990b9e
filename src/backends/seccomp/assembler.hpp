#pragma once

// Makes a filter where libseccomp cannot: on a host that is not Linux, and for another
// architecture, to which libseccomp can add only the calls that it knows by name.

#include "backends/seccomp/bpf.hpp"
#include "backends/seccomp/verdicts.hpp"

namespace vaultc::seccomp {

Code assemble(const Verdicts& verdicts);

}  // namespace vaultc::seccomp
