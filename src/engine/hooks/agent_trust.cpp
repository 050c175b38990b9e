#include "engine/hooks/agent_trust.hpp"

#include <sodium.h>

#include <array>

#include "base/format.hpp"
#include "base/json.hpp"
#include "host/git.hpp"

namespace vaultc::engine {
namespace {

constexpr std::string_view gemini_trust_variable = "GEMINI_CLI_TRUST_WORKSPACE";

std::string sha256_of(const std::string& text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(text.data()),
                     text.size());
  std::array<char, 2 * crypto_hash_sha256_BYTES + 1> digits{};
  return sodium_bin2hex(digits.data(), digits.size(), digest.data(), digest.size());
}

Distrust of_folder(const AgentSettings& settings) {
  return {.detail = format_text("it does not trust {}, so it skips the hook", settings.project()),
          .remedy = format_text("start {} there, and trust the folder",
                                layout_of(settings.agent()).title)};
}

Distrust by_variable(std::string_view name) {
  return {.detail = format_text("the variable {} makes it skip the hook", name),
          .remedy = "unset that variable"};
}

// Trust in a repository holds for its other work trees.
bool codex_trusts_project(const AgentSettings& settings, const Json& config) {
  const auto trusts = [&](std::string_view folder) {
    return agents::setting_at(config, {"projects", folder, "trust_level"}) == "trusted";
  };
  const auto layout = host::git_layout(host::real_disk(), settings.project());
  return trusts(settings.project()) || (layout && trusts(parent_path(layout->common_folder)));
}

std::optional<Distrust> codexs_distrust(const AgentSettings& settings, Scope scope,
                                        const agents::RegisteredHook& hook) {
  const Json config = settings.parse(Scope::user, "config.toml");
  if (scope == Scope::project && !codex_trusts_project(settings, config))
    return of_folder(settings);
  const std::string_view name = layout_of(settings.agent()).hook_file;
  const std::string file = settings.path(scope, name);
  const Json state = agents::setting_at(
      config,
      {"hooks", "state", format_text("{}:pre_tool_use:{}:{}", file, hook.group, hook.handler)});
  if (agents::setting_at(state, {"trusted_hash"}) ==
          codex_hook_hash(settings.read(scope, name), hook) &&
      agents::setting_at(state, {"enabled"}) != false)
    return std::nullopt;
  return Distrust{
      .detail = format_text("it skips the hook in {}, which is not trusted or is turned off", file),
      .remedy = "start `codex`, and trust the hook when it asks or with /hooks"};
}

// The longest folder that has an entry decides.
bool gemini_trusts_folder(const AgentSettings& settings) {
  if (settings.variable(gemini_trust_variable) == "true") return true;
  const Json own = settings.parse(Scope::user, "settings.json");
  if (agents::setting_at(own, {"security", "folderTrust", "enabled"}) == false) return true;
  const Json entries = settings.parse(
      Scope::user,
      settings.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH").value_or("trustedFolders.json"));
  std::size_t longest = 0;
  bool is_trusted = false;
  for (const auto& [path, level] : entries.items()) {
    const std::string_view folder = level == "TRUST_PARENT" ? parent_path(path) : path;
    if (path.size() < longest || !is_within(settings.project(), folder)) continue;
    longest = path.size();
    is_trusted = level != "DO_NOT_TRUST";
  }
  return is_trusted;
}

bool copilot_trusts_folder(const AgentSettings& settings) {
  const Json config = settings.parse(Scope::user, "config.json");
  return std::ranges::any_of(
      agents::setting_at(config, {"trustedFolders"}), [&](const Json& folder) {
        return folder.is_string() && is_within(settings.project(), folder.get<std::string>());
      });
}

}  // namespace

// Of the hook with its defaults filled in, as JSON with sorted keys.
std::string codex_hook_hash(std::string_view hooks_file, const agents::RegisteredHook& hook) {
  constexpr int default_timeout = 600;
  const nlohmann::json group =
      nlohmann::json::parse(hooks_file).at("hooks").at("PreToolUse").at(hook.group);
  nlohmann::json handler = {{"async", false}, {"timeout", default_timeout}};
  handler.update(group.at("hooks").at(hook.handler));
  nlohmann::json identity = {{"event_name", "pre_tool_use"},
                             {"hooks", nlohmann::json::array({handler})}};
  if (group.contains("matcher")) identity["matcher"] = group.at("matcher");
  return "sha256:" + sha256_of(identity.dump());
}

std::optional<Distrust> distrust_of(const AgentSettings& settings, Scope scope,
                                    const agents::RegisteredHook& hook) {
  bool is_trusted = true;
  switch (settings.agent()) {
    case agents::Agent::codex: return codexs_distrust(settings, scope, hook);
    case agents::Agent::gemini:
      if (settings.variable("GEMINI_RESTRICTED_MODE") == "true")
        return by_variable("GEMINI_RESTRICTED_MODE");
      if (settings.variable(gemini_trust_variable) == "false")
        return by_variable(gemini_trust_variable);
      is_trusted = gemini_trusts_folder(settings);
      break;
    case agents::Agent::opencode:
      if (scope == Scope::project && settings.is_switched_on("OPENCODE_DISABLE_PROJECT_CONFIG"))
        return by_variable("OPENCODE_DISABLE_PROJECT_CONFIG");
      break;
    case agents::Agent::copilot:
      is_trusted = scope == Scope::user || copilot_trusts_folder(settings);
      break;
    default: break;
  }
  return is_trusted ? std::nullopt : std::optional(of_folder(settings));
}

}  // namespace vaultc::engine
