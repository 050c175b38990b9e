#include "engine/hooks/carried_rules.hpp"

#include "agents/own_rules.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/policies/importing.hpp"
#include "host/files.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

Error wrong_form_in(const std::string& file) {
  return file_error(file, ErrorCode::bad_settings,
                    "the rules on commands in these settings have the wrong form");
}

std::vector<std::string> files_in(const AgentSettings& settings, Scope scope,
                                  std::string_view folder, std::string_view ending) {
  std::vector<std::string> names;
  host::real_disk().list(settings.path(scope, folder), [&](const host::FolderEntry& entry) {
    if (entry.name.ends_with(ending)) names.push_back(child_path(folder, entry.name));
  });
  std::ranges::sort(names);
  return names;
}

void import_codex_rules(agents::Imported& out, const AgentSettings& settings, Scope scope) {
  for (const std::string& name : files_in(settings, scope, "rules", ".rules")) {
    if (name == agents::codex_rules_file) continue;
    const auto loaded = load::load_text(settings.path(scope, name), settings.read(scope, name),
                                        {.as_codex = true, .home = settings.home()});
    for (const policy::CommandRule& rule : loaded->policy().commands) {
      if (rule.decision == access::Decision::allow) continue;
      out.add(rule.pattern.exact ? "exact_rule" : "prefix_rule", rule.pattern.text(), rule.decision,
              rule.justification.empty() ? ""
                                         : "justification = " + starlark_quote(rule.justification));
    }
  }
}

// The most particular setting decides.
bool has_claudes_sandbox_on(const AgentSettings& settings, std::span<const Scope> scopes) {
  for (const auto& [scope, name] : {std::pair(Scope::project, "settings.local.json"),
                                    {Scope::project, "settings.json"},
                                    {Scope::user, "settings.json"}}) {
    if (!contains(scopes, scope)) continue;
    const Json enabled = agents::setting_at(settings.parse(scope, name), {"sandbox", "enabled"});
    if (enabled.is_boolean()) return enabled;
  }
  return false;
}

// Spelt so that a file in the project serves everyone who works on it.
std::string root_of_paths(const AgentSettings& settings, Scope scope) {
  if (scope == Scope::project) return ".";
  const std::string folder = settings.folder(scope);
  return is_within(folder, settings.home()) ? "~" + folder.substr(settings.home().size()) : folder;
}

void import_scope(agents::Imported& out, const AgentSettings& settings, Scope scope,
                  bool has_own_sandbox) {
  const auto import_claude = [&](agents::Imported& into, const Json& root) {
    agents::import_claudes_restrictions(into, root);
    if (has_own_sandbox) {
      agents::import_claudes_sandbox(
          into, root, root_of_paths(settings, scope),
          {.home = settings.home(), .working_folder = settings.project()});
    } else {
      agents::warn_of_claudes_path_rules(into, root);
    }
  };
  const auto import = [&](std::string_view name, const auto& importer) {
    try {
      importer(out, settings.parse(scope, name));
    } catch (const Error& error) {
      // The agent may well read it: its syntax is looser than ours.
      if (!name.ends_with(".jsonc") || error.diagnostic().code != ErrorCode::bad_json) throw;
      out.leave_out(
          format_text("{}:{}", settings.path(scope, name), error.diagnostic().location.line),
          "it is not JSON, even without its comments", true);
    } catch (const Json::exception&) {
      throw wrong_form_in(settings.path(scope, name));
    }
  };
  switch (settings.agent()) {
    case Agent::claude:
      import("settings.json", import_claude);
      if (scope == Scope::project) import("settings.local.json", import_claude);
      break;
    case Agent::codex: import_codex_rules(out, settings, scope); break;
    case Agent::gemini:
      import("settings.json", agents::import_geminis_restrictions);
      for (const std::string& name : files_in(settings, scope, "policies", ".toml"))
        import(name, agents::import_geminis_policy);
      break;
    case Agent::opencode:
      for (const std::string name : {"opencode.json", "opencode.jsonc"}) {
        import(name, agents::import_opencodes_restrictions);
        if (scope == Scope::project) import("../" + name, agents::import_opencodes_restrictions);
      }
      if (scope == Scope::user) import("config.json", agents::import_opencodes_restrictions);
      break;
    case Agent::cursor:   // its commands are not rewritten
    case Agent::copilot:  // it takes such rules only on its command line
      break;
  }
}

agents::Imported without_broken_rules(agents::Imported out) {
  leave_out_rules_that_fail(out);
  return out;
}

}  // namespace

agents::Imported restrictions_of(const AgentSettings& settings, std::span<const Scope> scopes) {
  const bool has_own_sandbox =
      settings.agent() == Agent::claude && has_claudes_sandbox_on(settings, scopes);
  agents::Imported out;
  for (const Scope scope : scopes) import_scope(out, settings, scope, has_own_sandbox);
  return without_broken_rules(std::move(out));
}

agents::Imported restrictions_in_command(Agent agent, std::span<const std::string> words,
                                         const std::string& folder) {
  agents::Imported out;
  agents::import_denying_options(out, agent, words);
  if (agent != Agent::claude) return without_broken_rules(std::move(out));
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    if (words[at] != "--settings" && !words[at].starts_with("--settings=")) continue;
    const std::vector<std::string> values = agents::option_values(words.subspan(at), "--settings");
    if (values.empty()) continue;
    const std::string file = normal_path(values[0], folder);
    const bool is_inline = trim(values[0]).starts_with('{');
    // A pipe cannot be read twice.
    if (!is_inline && host::locate(file).kind != FileKind::file) continue;
    const std::string name = is_inline ? "--settings" : file;
    try {
      agents::import_claudes_restrictions(
          out, agents::parse_settings(is_inline ? values[0] : host::read_file(file), name));
    } catch (const Json::exception&) {
      throw wrong_form_in(name);
    }
  }
  return without_broken_rules(std::move(out));
}

std::string carried_rules_name(Agent agent) {
  return format_text("{}-restrictions.star", name_of(agent));
}

std::string carried_rules_text(Agent agent, const agents::Imported& imported) {
  return imported.to_starlark(format_text(
      "{}'s own rules by `vaultc init`, which replaces this file", layout_of(agent).title));
}

}  // namespace vaultc::engine
