#include "engine/hooks/hook_switches.hpp"

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

struct SwitchFiles {
  Agent agent;
  std::string_view users;
  std::string_view projects;
};

// Copilot heeds a project's settings for Claude Code too.
constexpr SwitchFiles switch_files[] = {
    {Agent::claude, "settings.json settings.local.json", "settings.json settings.local.json"},
    {Agent::codex, "config.toml", "config.toml"},
    {Agent::gemini, "settings.json", "settings.json"},
    {Agent::copilot, "settings.json hooks/vaultc.json",
     "copilot/settings.json copilot/settings.local.json hooks/vaultc.json "
     "../.claude/settings.json ../.claude/settings.local.json"}};

struct SettingsSwitch {
  Agent agent;
  std::string_view section;
  std::string_view key;
  bool off;
};

constexpr SettingsSwitch settings_switches[] = {{Agent::claude, "", "disableAllHooks", true},
                                                {Agent::codex, "features", "hooks", false},
                                                {Agent::codex, "features", "codex_hooks", false},
                                                {Agent::gemini, "hooksConfig", "enabled", false},
                                                {Agent::copilot, "", "disableAllHooks", true}};

constexpr std::pair<Agent, std::string_view> variable_switches[] = {
    {Agent::claude, "CLAUDE_CODE_SIMPLE"},
    {Agent::claude, "CLAUDE_CODE_SAFE_MODE"},
    {Agent::opencode, "OPENCODE_PURE"}};

std::string turned_off_in(const AgentSettings& settings, Scope scope, std::string_view file) {
  const Json root = settings.parse(scope, file);
  for (const SettingsSwitch& each : settings_switches) {
    if (each.agent != settings.agent()) continue;
    const Json value = each.section.empty() ? agents::setting_at(root, {each.key})
                                            : agents::setting_at(root, {each.section, each.key});
    if (value == each.off)
      return format_text("{} sets `{}` to {}", settings.path(scope, file), each.key, each.off);
  }
  // Gemini knows a hook by its name, or else by its command.
  const std::string listed = dump_json(agents::setting_at(root, {"hooksConfig", "disabled"}));
  if (settings.agent() == Agent::gemini &&
      (has_text(listed, "hook gemini") || has_text(listed, "vaultc")))
    return settings.path(scope, file) + " lists the hook as `disabled`";
  return {};
}

}  // namespace

std::string hooks_turned_off_from_outside(const AgentSettings& settings) {
  for (const auto& [agent, name] : variable_switches) {
    if (agent == settings.agent() && settings.is_switched_on(name))
      return format_text("the variable {} leaves hooks out", name);
  }
  if (settings.agent() == Agent::gemini)
    return turned_off_in(settings, Scope::user,
                         settings.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
                             .value_or("/etc/gemini-cli/settings.json"));
  if (settings.agent() != Agent::claude) return {};
  constexpr std::string_view managed = "/etc/claude-code/managed-settings.json";
  if (agents::setting_at(settings.parse(Scope::user, managed), {"allowManagedHooksOnly"}) == true)
    return format_text("{} sets `allowManagedHooksOnly` to true", managed);
  return turned_off_in(settings, Scope::user, managed);
}

std::string hooks_turned_off(const AgentSettings& settings, Scope scope) {
  for (const SwitchFiles& files : switch_files) {
    if (files.agent != settings.agent()) continue;
    for (const std::string_view file :
         split_words(scope == Scope::user ? files.users : files.projects)) {
      if (std::string off = turned_off_in(settings, scope, file); !off.empty()) return off;
    }
  }
  return hooks_turned_off_from_outside(settings);
}

}  // namespace vaultc::engine
