#include "agents/registration.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::agents {
namespace {

struct Registration {
  std::string_view file;
  const char* event;
  std::string_view matcher;
};

// In the order of `Agent`.
constexpr Registration registrations[] = {
    {".claude/settings.json", "PreToolUse",
     "Bash|PowerShell|Read|Edit|MultiEdit|Write|NotebookEdit|WebFetch"},
    {".codex/hooks.json", "PreToolUse", "Bash"},
    {".gemini/settings.json", "BeforeTool", "run_shell_command"},
    {".cursor/hooks.json", "beforeShellExecution", ""}};

}  // namespace

std::string_view settings_file(Agent agent) { return registrations[static_cast<int>(agent)].file; }

std::optional<std::string> with_hook(Agent agent, std::string_view settings,
                                     const std::string& file, const std::string& program) {
  const Registration& registration = registrations[static_cast<int>(agent)];
  const std::string call = format_text(" hook {}", name_of(agent));
  Json root = trim(settings).empty() ? Json::object() : parse_json(settings, file);
  try {
    if (agent == Agent::cursor && !root.contains("version")) root["version"] = 1;
    Json& entries = root["hooks"][registration.event];
    if (has_text(dump_json(entries), call)) return std::nullopt;
    // The one event of Cursor's that can ask cannot rewrite.
    const Json handler = {{"type", "command"},
                          {"command", shell_quote(program) + call + " --sandbox"}};
    entries.push_back(
        agent == Agent::cursor
            ? Json{{"command", shell_quote(program) + call}, {"failClosed", true}}
            : Json{{"matcher", registration.matcher}, {"hooks", Json::array({handler})}});
  } catch (const Json::type_error&) {
    throw file_error(file, "bad-settings",
                     "these settings do not have the form that the agent documents");
  }
  const std::string text = dump_json(root, 2) + "\n";
  return has_text(settings, "\r\n") ? replace_all(text, "\n", "\r\n") : text;
}

}  // namespace vaultc::agents
