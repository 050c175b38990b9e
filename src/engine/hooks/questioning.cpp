#include "engine/hooks/questioning.hpp"

#include "agents/asking.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "engine/hooks/agent_settings.hpp"
#include "exec/common/callers.hpp"

namespace vaultc::engine {
namespace {

agents::Caller caller_of(const Options& options, std::optional<pid_t> process) {
  exec::Invocation seen;
  if (options.served_agent) {
    seen = {.words = options.served_agent->command,
            .has_terminal = options.served_agent->has_terminal};
  } else if (process) {
    seen = exec::invocation_of(*process);
  }
  return {.words = std::move(seen.words),
          .has_terminal = seen.has_terminal,
          .is_in_ci = options.environment.value("CI") == "true" ||
                      options.environment.value("GITHUB_ACTIONS") == "true"};
}

// Without its rule, Codex would run the rewritten command unasked. It reads a project's rules only
// if it trusts the project, which is certain only where the hook can be no other than the
// project's.
bool has_codex_rule(const AgentSettings& settings, const std::string& program) {
  const auto is_in = [&](Scope scope) {
    return has_text(settings.read(scope, agents::codex_rules_file),
                    "\n" + agents::codex_asking_rule(program));
  };
  if (shell_quote(program) != program) return false;  // no rule matches a quoted program
  if (is_in(Scope::user)) return true;
  return is_in(Scope::project) &&
         !has_text(settings.read(Scope::user, layout_of(settings.agent()).hook_file), "hook codex");
}

std::string obstacle_in_codex(const Engine& engine, const std::string& program) {
  const AgentSettings settings(agents::Agent::codex, engine.options(), engine.project(),
                               engine.context().home);
  if (!engine.options().served_agent && !has_codex_rule(settings, program))
    return "Codex can ask only with the rules that `vaultc init --agent codex` writes";
  for (const Scope scope : {Scope::user, Scope::project}) {
    const Json reviewer =
        agents::setting_at(settings.parse(scope, "config.toml"), {"approvals_reviewer"});
    if (!reviewer.is_null() && reviewer != "user") return "Codex is set to answer by itself";
  }
  return {};
}

}  // namespace

std::string obstacle_to_asking(const Engine& engine, const agents::Event& event,
                               std::optional<pid_t> agent_process, const std::string& program) {
  if (event.moment == agents::Event::Moment::permission_request) return {};
  const std::string_view obstacle =
      agents::obstacle_to_asking(event, caller_of(engine.options(), agent_process));
  if (!obstacle.empty() || event.sender != agents::Agent::codex) return std::string(obstacle);
  return event.can_rewrite && !engine.options().unconfined ? obstacle_in_codex(engine, program)
                                                           : "";
}

}  // namespace vaultc::engine
