#include "engine/agent/whole_agent.hpp"

#include <unistd.h>

#include <array>

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/advice.hpp"
#include "engine/advice/path_kinds.hpp"
#include "engine/agent/relaying.hpp"
#include "engine/hooks/carried_rules.hpp"
#include "engine/launch/safe_search_path.hpp"
#include "engine/session/sessions.hpp"
#include "host/random.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

using agents::Agent;

// Each sends an agent to another host than its maker's.
constexpr std::pair<Agent, std::string_view> model_address_variables[] = {
    {Agent::claude, "ANTHROPIC_BASE_URL"},
    {Agent::codex, "OPENAI_BASE_URL"},
    {Agent::gemini, "GOOGLE_GEMINI_BASE_URL"},
    {Agent::copilot, "COPILOT_PROVIDER_BASE_URL"}};

// So that nothing which the agent says later, or where it stands, can choose another policy.
Options settled_for_agent(Options options, Agent agent, const std::vector<std::string>& command) {
  const compile::ProjectContext context = find_context(options);
  if (context.platform != plan::Platform::gnu_linux)
    throw Error(ErrorCode::no_sandbox, "a whole agent can be confined only on Linux",
                "use its hook instead: `vaultc init --agent NAME`");
  if (!context.workspace_is_writable)
    throw Error(ErrorCode::usage, "this folder is too wide to be an agent's workspace",
                "start the agent in a project, or give --workspace");
  require_access_to_sessions(context.home);
  for (std::string& policy : options.policies) policy = normal_path(policy, host::current_folder());
  if (options.workspace) options.workspace = context.workspace;
  if (options.home) options.home = context.home;
  options.project = context.workspace;
  options.agents_start = context.working_folder;
  const std::string name(name_of(agent));
  const std::string fresh_name = format_text("{}-{}", name, host::random_digits(8));
  options.session = session_name(options.session.value_or(fresh_name), "").name;
  options.served_agent =
      ServedAgent{.name = name,
                  .process = getpid(),
                  .command = command,
                  .has_terminal = isatty(STDIN_FILENO) == 1 && isatty(STDOUT_FILENO) == 1};
  return options;
}

// The person has asked for this very program, so no default stands in its way.
std::string own_rules_for(const AgentProgram& program, const std::string& relay_folder) {
  std::string rules = format_text("prefix_rule([{}])\n", starlark_quote(name_of(program.agent)));
  const auto grant = [&](const std::string& path, std::string_view access) {
    rules += format_text("path_rule({}, {})\n", starlark_quote(literal_pattern(path)), access);
  };
  grant(relay_folder, R"(["read", "connect"])");
  grant(host::own_program(), R"("read")");
  for (const std::string& path : program.installed) grant(path, R"("read")");
  return rules;
}

// They would not match the rewritten commands, and no `init` need have copied them.
std::vector<agents::Imported> restrictions_to_carry(Agent agent, const Options& options) {
  const compile::ProjectContext context = find_context(options);
  std::vector<agents::Imported> found = {
      restrictions_in_command(agent, options.served_agent.value().command, context.working_folder),
      restrictions_of({agent, options, context.workspace, context.home},
                      std::array{Scope::user, Scope::project})};
  if (context.working_folder != context.workspace)
    found.push_back(restrictions_of({agent, options, context.working_folder, context.home},
                                    std::array{Scope::project}));
  return found;
}

}  // namespace

WholeAgent::WholeAgent(Options given, const std::vector<std::string>& command, const Server& server)
    : program_(find_agent(command.at(0), given.environment)),
      arguments_(command.begin() + 1, command.end()) {
  Options options = settled_for_agent(std::move(given), program_.agent, command);
  for (const agents::Imported& imported : restrictions_to_carry(program_.agent, options)) {
    for (const std::string& rule : imported.rules) options.agents_rules += rule + "\n";
    for (const agents::Omission& omission : imported.omissions)
      remarks_on_rules_.push_back(omission.text());
    std::ranges::copy(imported.warnings, std::back_inserter(remarks_on_rules_));
  }
  const auto serve = [&](const supervisor::RelayedRequest& request) {
    require_relayed(request.words);
    Options for_request = options;
    for_request.served_agent->temporary_folder = request.temporary_folder.get();
    // The agent may stand in its own `/tmp`, which is not here.
    if (chdir(request.folder.c_str()) != 0 && chdir(options.project->c_str()) != 0)
      throw_system_error("change to " + *options.project);
    return server(request.words, for_request);
  };
  relay_.emplace(find_context(options).home, serve);

  options.served_agent->own_rules = own_rules_for(program_, relay_->folder());
  options.agents_rules.clear();  // they are for its commands
  options.supervised = true;
  engine_.emplace(std::move(options));
  placement_ = place_hook(program_.agent, arguments_, relay_->folder(), *engine_);
}

LaunchRequest WholeAgent::launch_request() const {
  LaunchRequest request{.command = {program_.path}};
  std::ranges::copy(placement_.arguments, std::back_inserter(request.command));
  AgentSetting& setting = request.agent_setting.emplace(
      AgentSetting{.judged_as = {std::string(name_of(program_.agent))},
                   .variables = placement_.variables,
                   .shown_files = placement_.shown_files});
  std::ranges::copy(arguments_, std::back_inserter(setting.judged_as));
  const plan::Plan plan = make_plan(engine().policy(), engine().context(), {});
  setting.variables.emplace_back("PATH", safe_search_path(engine(), plan));
  setting.shown_files.push_back(
      {.path = child_path(recipe::own_files_folder, supervisor::relay_pointer_name),
       .content = relay_.value().socket()});
  return request;
}

std::vector<std::string> WholeAgent::remarks() const {
  std::vector<std::string> remarks = placement_.remarks;
  std::ranges::transform(remarks_on_rules_, std::back_inserter(remarks), printable);
  const std::string name(name_of(program_.agent));
  for (const auto& [agent, variable] : model_address_variables) {
    const std::optional<std::string> url = engine().options().environment.value(variable);
    auto endpoint = url ? programs::endpoint_of_url({.text = *url}) : std::nullopt;
    if (agent != program_.agent || !endpoint) continue;
    const auto is_allowed = [&](const access::Endpoint& place) {
      return engine().judge_host(place.text(), engine().conditions_of({name})).decision ==
             access::Decision::allow;
    };
    if (is_allowed(*endpoint)) continue;
    if (access::is_localhost(endpoint->host)) endpoint->host = "localhost";
    if (!is_allowed(*endpoint))
      remarks.push_back(format_text("{} names {}, which the agent cannot reach; to permit it: {}",
                                    variable, endpoint->text(),
                                    with_condition(endpoint->allowing_rule(), {name})));
  }
  return remarks;
}

void WholeAgent::end_session() const {
  supervisor::end_session(session_name(engine().options().session.value(), engine().project()),
                          engine().context().home);
}

}  // namespace vaultc::engine
