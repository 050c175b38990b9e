#pragma once

// A session's keeper: the one process that outlasts its commands. It holds what they share and runs
// their gateway. It judges nothing and starts no command.
//
// Each command's supervisor stays connected for as long as the command has a process. So a
// connection that drops without a `leave` means a supervisor that was killed, whose processes must
// end; and no connection means an idle session.

#include <span>

#include "exec/common/channel.hpp"
#include "supervisor/session/talk.hpp"

namespace vaultc::supervisor {

// Gives the first connection to a new keeper, which serves `listener`.
exec::Channel start_keeper(const SetUp& set_up, const Descriptor& listener);

// Until the session ends. `first` is that connection's other end.
void keep_session(Descriptor listener, exec::Channel first);

// If `words` say that this process was started as a keeper, it never returns.
void serve_if_keeper(std::span<char*> words);

}  // namespace vaultc::supervisor
