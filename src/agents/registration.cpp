#include "agents/registration.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/path.hpp"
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
     "Bash|Monitor|PowerShell|Read|Grep|Edit|MultiEdit|Write|NotebookEdit|WebFetch"},
    {".codex/hooks.json", "PreToolUse", "Bash"},
    {".gemini/settings.json", "BeforeTool", "run_shell_command"},
    {".cursor/hooks.json", "beforeShellExecution", ""}};

Json parse_settings(std::string_view settings, const std::string& file, Agent agent,
                    const std::string& program) {
  try {
    return trim(settings).empty() ? Json::object() : parse_json(settings, file);
  } catch (const Error&) {
    if (!Json::accept(settings, true)) throw;
    const std::string alone = with_hook(agent, "", file, program).value_or("");
    throw file_error(file, "bad-settings",
                     "these settings have comments, which rewriting them would lose",
                     "merge this into them yourself: " + dump_json(Json::parse(alone)));
  }
}

}  // namespace

std::vector<std::string> cautions_for(Agent agent, std::string_view settings) {
  const Json root = Json::parse(settings, nullptr, false);
  const auto at = [&](const char* path) {
    return root.is_object() && root.contains(Json::json_pointer(path))
               ? root.at(Json::json_pointer(path))
               : Json();
  };
  std::vector<std::string> cautions;
  if (agent == Agent::codex)
    cautions.emplace_back(
        "Codex runs a new hook only in a trusted project, once you have trusted it with /hooks.");
  if (at("/disableAllHooks") == true)
    cautions.emplace_back("These settings have disableAllHooks, so the hook will not run.");
  if (agent == Agent::claude &&
      has_text(dump_json({at("/permissions/deny"), at("/permissions/ask")}), "\"Bash(")) {
    cautions.emplace_back(
        "Claude Code's own Bash rules see the rewritten command, and may no longer match. Carry "
        "them over:\n  vaultc import claude .claude/settings.json -o .vault/claude.star");
  }
  return cautions;
}

std::string_view settings_file(Agent agent) { return registrations[static_cast<int>(agent)].file; }

std::optional<std::string> with_hook(Agent agent, std::string_view settings,
                                     const std::string& file, const std::string& program) {
  const Registration& registration = registrations[static_cast<int>(agent)];
  const std::string call = format_text(" hook {}", name_of(agent));
  Json root = parse_settings(settings, file, agent, program);
  try {
    if (agent == Agent::cursor && !root.contains("version")) root["version"] = 1;
    Json& entries = root["hooks"][registration.event];
    // Other tools have a `hook claude` too.
    const std::string present = replace_all(replace_all(dump_json(entries), "'", ""), "\\\"", "");
    if (has_text(present, "vaultc" + call) ||
        has_text(present, std::string(base_name(program)) + call))
      return std::nullopt;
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
