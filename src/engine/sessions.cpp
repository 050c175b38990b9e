#include "engine/sessions.hpp"

#include "base/text.hpp"
#include "exec/common/callers.hpp"

namespace vaultc::engine {

supervisor::SessionName session_name(const std::string& name, const std::string& project) {
  constexpr std::size_t longest_name = 200;
  if (name.empty() || name.size() > longest_name || printable(name) != name)
    throw Error(ErrorCode::usage, "a session's name is 1 to 200 bytes of plain text");
  return {.name = name, .workspace = project};
}

std::optional<pid_t> calling_agent() { return exec::calling_program(); }

}  // namespace vaultc::engine
