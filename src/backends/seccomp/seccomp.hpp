#pragma once

// The Plan as a seccomp filter. verdicts.hpp says what each call gets, and libseccomp turns that
// into code (library.hpp). It takes milliseconds, so the filters of a policy with no `syscall_rule`
// are made when vaultc is built. Where libseccomp cannot serve, assembler.hpp does.

#include "backends/seccomp/bpf.hpp"
#include "backends/seccomp/options.hpp"
#include "plan/fidelity.hpp"

namespace vaultc::seccomp {

Code compile(const plan::Plan& plan, const Options& options = {});
plan::FidelityReport fidelity(const plan::Plan& plan, const Options& options = {},
                              plan::Graded graded = plan::Graded::all_rules);

}  // namespace vaultc::seccomp
