#include "engine/session/sessions.hpp"

#include "base/text.hpp"
#include "exec/common/callers.hpp"
#include "host/files.hpp"
#include "supervisor/session/sockets.hpp"

namespace vaultc::engine {

supervisor::SessionName session_name(const std::string& name, const std::string& project) {
  constexpr std::size_t longest_name = 200;
  if (name.empty() || name.size() > longest_name || printable(name) != name)
    throw Error(ErrorCode::usage, "a session's name is 1 to 200 bytes of plain text");
  return {.name = name, .workspace = project};
}

void require_access_to_sessions(const std::string& home) {
  if (host::is_denied(supervisor::sessions_folder(home)))
    throw Error(ErrorCode::session, "a confined program cannot widen or start a session",
                "a person runs this outside the sandbox; an agent sends it as a whole command");
}

std::optional<pid_t> calling_agent() { return exec::calling_program(); }

}  // namespace vaultc::engine
