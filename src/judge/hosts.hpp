#pragma once

// The hosts that a script's commands are told to reach, held to the host rules.

#include "judge/trace.hpp"
#include "judge/verdict.hpp"

namespace vaultc::judge {

// Whether Bash opens a socket, not a file, for a redirection to this.
bool is_connection(const shell::Word& target);

// `verdict` is that of `trace`, with its conditions settled. With `leaves_doubt_open`, a host that
// the text does not show is left to the gateway.
void add_host_reasons(Verdict& verdict, const Trace& trace, const policy::Policy& policy,
                      bool leaves_doubt_open);

}  // namespace vaultc::judge
