#include "engine/hooks/carried_rules.hpp"

#include "agents/own_rules.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/policies/importing.hpp"
#include "load/loader.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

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

void import_scope(agents::Imported& out, const AgentSettings& settings, Scope scope) {
  const auto import = [&](std::string_view name, void (*importer)(agents::Imported&, const Json&)) {
    try {
      importer(out, settings.parse(scope, name));
    } catch (const Error& error) {
      // The agent may well read it: its syntax is looser than ours.
      if (!name.ends_with(".jsonc") || error.diagnostic().code != ErrorCode::bad_json) throw;
      out.leave_out(
          format_text("{}:{}", settings.path(scope, name), error.diagnostic().location.line),
          "it is not JSON, even without its comments", true);
    } catch (const Json::exception&) {
      throw file_error(settings.path(scope, name), ErrorCode::bad_settings,
                       "the rules on commands in these settings have the wrong form");
    }
  };
  switch (settings.agent()) {
    case Agent::claude:
      import("settings.json", agents::import_claudes_restrictions);
      if (scope == Scope::project)
        import("settings.local.json", agents::import_claudes_restrictions);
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
      break;
    case Agent::cursor:   // its commands are not rewritten
    case Agent::copilot:  // it takes such rules only on its command line
      break;
  }
}

}  // namespace

agents::Imported restrictions_of(const AgentSettings& settings, std::span<const Scope> scopes) {
  agents::Imported out;
  for (const Scope scope : scopes) import_scope(out, settings, scope);
  leave_out_rules_that_fail(out);
  return out;
}

std::string carried_rules_name(Agent agent) {
  return format_text("{}-restrictions.star", name_of(agent));
}

std::string carried_rules_text(Agent agent, const agents::Imported& imported) {
  return imported.to_starlark(format_text(
      "{}'s own rules by `vaultc init`, which replaces this file", layout_of(agent).title));
}

}  // namespace vaultc::engine
