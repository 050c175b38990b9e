#include <unistd.h>

#include "agents/hook_protocol.hpp"
#include "base/descriptor.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/hook.hpp"

namespace vaultc::cli {
namespace {

constexpr std::size_t event_size_limit = std::size_t{16} << 20;

int answer_hook(const Arguments& arguments) {
  const std::optional<agents::Agent> agent =
      arguments.operands.empty() ? std::nullopt : agents::parse_agent(arguments.operands[0]);
  if (!agent) throw_usage("name the agent: claude, codex, gemini or cursor");
  const std::optional<std::string> input = read_all(STDIN_FILENO, event_size_limit);
  if (!input) throw Error(ErrorCode::limit, "the event is larger than 16 MiB");
  engine::Options options = engine_options(arguments);
  options.policies.erase(options.policies.begin());  // the agent's name
  const agents::Event event = agents::parse_event(
      *agent, *input, options.environment.value("CLAUDE_PROJECT_DIR").value_or(""));
  agents::Reply reply;
  if (event.kind != agents::Event::Kind::other) {
    const engine::Engine& engine =
        open_engine(engine::options_for_event(std::move(options), event, arguments.has("sandbox")));
    reply = engine::answer_event(engine, event, host::own_program());
    if (engine.discovered().edit_fault) mention_trust(engine);
  }
  print(agents::render_reply(event, reply));
  return 0;
}

}  // namespace

Command hook_command() {
  return {
      .name = "hook",
      .summary = "answer a coding agent's pre-command hook",
      .usage = "claude|codex|gemini|cursor [POLICY] [--sandbox]",
      .details =
          "Reads the agent's event on standard input and replies in that agent's form. Any "
          "error\nexits with 2, which blocks the command. `vaultc init --agent NAME` registers it.",
      .options = {{"sandbox", "", "rewrite each command to go through `vaultc run`"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc hook claude --sandbox < event.json",
      .run = answer_hook};
}

}  // namespace vaultc::cli
