#include <unistd.h>

#include "cli/engine_options.hpp"
#include "cli/launching.hpp"
#include "cli/output.hpp"
#include "engine/agent/whole_agent.hpp"
#include "exec/common/child.hpp"

namespace vaultc::cli {
namespace {

std::optional<int> run_whole_agent(const Arguments& arguments) {
  if (arguments.command.empty())
    throw_usage("say which agent to run", "give `-- claude`, codex, gemini, opencode or copilot");
  const engine::WholeAgent agent(engine_options(arguments), arguments.command, dispatch_relayed);
  mention_trust(agent.engine());
  for (const std::string& remark : agent.remarks()) notify(remark);

  engine::Launch launch(agent.engine(), agent.launch_request());
  const std::optional<int> status =
      carry_out(agent.engine(), launch,
                {.explains = arguments.has("explain"), .holds_news = isatty(STDERR_FILENO) == 1});
  agent.end_session();
  return status;
}

}  // namespace

Command agent_command() {
  return {.name = "agent",
          .summary = "run a whole coding agent confined, with each of its commands judged",
          .usage = "[POLICY] -- claude|codex|gemini|opencode|copilot ARGUMENTS...",
          .details =
              "The agent gets its own state, key and hosts. Its commands get none of those: they "
              "run beside\nit, in a session that ends with it. It needs no `init`, and writes "
              "nothing to the project.\nExits as `run` does.",
          .options = {{"session", "NAME", "name the session, for `vaultc allow` and `vaultc log`"},
                      {"explain", "", "show what the agent itself may touch"},
                      workspace_option,
                      home_option},
          .example = "vaultc agent -- claude",
          .error_status = exec::exit_failed,
          .takes_command = true,
          .run = [](const Arguments& given) { return exit_code_after(run_whole_agent(given)); }};
}

}  // namespace vaultc::cli
