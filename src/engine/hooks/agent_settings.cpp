#include "engine/hooks/agent_settings.hpp"

#include <unistd.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/policies/policy_search.hpp"
#include "host/files.hpp"
#include "host/process.hpp"
#include "load/settings.hpp"

namespace vaultc::engine {

AgentSettings::AgentSettings(agents::Agent agent, const Options& options, std::string project,
                             std::string home)
    : agent_(agent), options_(options), project_(std::move(project)), home_(std::move(home)) {}

std::string AgentSettings::folder(Scope scope) const {
  const agents::Layout& layout = layout_of(agent_);
  if (scope == Scope::project) return child_path(project_, layout.in_project);
  const std::string moved = options_.environment.value(layout.variable).value_or("");
  if (layout.variable.empty() || !is_absolute(moved)) return child_path(home_, layout.in_home);
  return normal_path(layout.below_variable, normal_path(moved, "/"));
}

std::string AgentSettings::path(Scope scope, std::string_view name) const {
  return normal_path(name, folder(scope));
}

std::string AgentSettings::read(Scope scope, std::string_view name) const {
  const std::string file = path(scope, name);
  if (scope == Scope::project) {
    const host::Resolved found = host::locate(file);
    if (!is_within(found.path, project_))
      throw file_error(file, ErrorCode::file, "this leads outside the project");
    // An error quotes the file, which a link could make one that is hidden.
    const bool has_other_name = !found.links.empty() || host::real_disk().status(file).names > 1;
    if (found.kind == FileKind::file && has_other_name) return read_project_file(options_, file);
  }
  return host::read_file_if_present(file).value_or("");
}

Json AgentSettings::parse(Scope scope, std::string_view name) const {
  const std::string text = read(scope, name);
  if (name.ends_with(".toml")) return load::toml_as_json(Source(path(scope, name), text));
  if (agent_ != agents::Agent::claude && agent_ != agents::Agent::codex) {
    Json lenient = Json::parse(text, nullptr, false, true);
    if (lenient.is_object()) return lenient;
  }
  return agents::parse_settings(text, path(scope, name));
}

std::optional<std::string> AgentSettings::variable(std::string_view name) const {
  return options_.environment.value(name);
}

bool AgentSettings::is_switched_on(std::string_view name) const {
  return !is_listed("0 false no off", ascii_lower(variable(name).value_or("0")));
}

bool AgentSettings::can_start(const std::string& program) const {
  if (is_within(program, "~")) return ::access((home_ + program.substr(1)).c_str(), X_OK) == 0;
  if (contains(program, '/')) return ::access(program.c_str(), X_OK) == 0;
  return host::find_program(program, options_.environment.value("PATH").value_or("")).has_value();
}

agents::SettingsFolder AgentSettings::as_folder(Scope scope) const {
  using Kind = agents::SettingsFolder::Kind;
  return {.path = folder(scope),
          .kind = scope == Scope::project ? Kind::projects : Kind::users,
          .read = [this, scope](const std::string& name) { return read(scope, name); },
          .can_start = [this](const std::string& program) { return can_start(program); }};
}

}  // namespace vaultc::engine
