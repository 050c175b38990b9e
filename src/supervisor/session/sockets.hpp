#pragma once

// Each session is a Unix socket in the user's state folder, which is hidden from commands. Whoever
// makes or removes one holds the lock on that folder.

#include <string>
#include <vector>

#include "exec/common/channel.hpp"
#include "supervisor/session/talk.hpp"

namespace vaultc::supervisor {

std::string sessions_folder(const std::string& home);
std::string socket_of(const SessionName& session, const std::string& home);
std::vector<std::string> all_session_sockets(const std::string& home);

// Invalid if nobody listens there. Throws if that cannot be told.
exec::Channel connect_to(const std::string& socket);
// Replaces a stale one.
Descriptor listen_at(const std::string& socket);

// A peer that says nothing for so long counts as gone.
void limit_patience(const exec::Channel& channel, int seconds);

}  // namespace vaultc::supervisor
