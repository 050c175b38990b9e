#include "agents/registration.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/json_edit.hpp"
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

bool is_blank(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  return trim(text).empty();
}

// An entry for the agent's list of hooks. The one event of Cursor's that can ask cannot rewrite.
Json hook_entry(Agent agent, std::string_view matcher, const std::string& command) {
  if (agent == Agent::cursor) return {{"command", command}, {"failClosed", true}};
  const Json handler = {{"type", "command"}, {"command", command + " --sandbox"}};
  return {{"matcher", matcher}, {"hooks", Json::array({handler})}};
}

Json parse_settings(std::string_view settings, const std::string& file, Agent agent,
                    const std::string& program) {
  try {
    return is_blank(settings) ? Json::object() : parse_json(settings, file);
  } catch (const Error&) {
    if (contains(settings, '\0') || !Json::accept(settings, true)) throw;
    const std::string alone = with_hook(agent, "", file, program).value_or("");
    throw file_error(file, ErrorCode::bad_settings,
                     "these settings have comments, so they are not JSON that vaultc can edit",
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
  const Json root = parse_settings(settings, file, agent, program);
  const Json::json_pointer list = Json::json_pointer("/hooks") / registration.event;
  if (root.contains(list)) {
    // Other tools have a `hook claude` too.
    const std::string present =
        replace_all(replace_all(dump_json(root.at(list)), "'", ""), "\\\"", "");
    if (has_text(present, "vaultc" + call) ||
        has_text(present, std::string(base_name(program)) + call))
      return std::nullopt;
  }
  JsonEditor editor(file, is_blank(settings) ? "{}\n" : std::string(settings));
  if (agent == Agent::cursor && !root.contains("version")) editor.add_member("version", 1);
  editor.append({"hooks", registration.event},
                hook_entry(agent, registration.matcher, shell_quote(program) + call));
  return editor.text();
}

}  // namespace vaultc::agents
