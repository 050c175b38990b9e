#include "engine/hooks/hook.hpp"

#include <unistd.h>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"

namespace vaultc::cli {
namespace {

constexpr std::size_t event_size_limit = std::size_t{16} << 20;

std::string reply_to(agents::Agent agent, const std::string& input, const Arguments& arguments) {
  engine::Options options = engine_options(arguments);
  if (arguments.settled == nullptr)
    options.policies.erase(options.policies.begin());  // the agent's name
  engine::HookCall call{
      .event = agents::parse_event(agent, input,
                                   options.environment.value("CLAUDE_PROJECT_DIR").value_or("")),
      .confines = arguments.has("sandbox"),
      .is_followed = arguments.has("followed"),
      .program = host::own_program()};
  agents::Reply reply;
  if (call.event.kind != agents::Event::Kind::other) {
    const engine::Engine& engine = open_engine(engine::place_call(std::move(options), call));
    reply = engine::answer_call(engine, call);
    if (engine.discovered().edit_fault) mention_trust(engine);
  }
  return agents::render_reply(call.event, reply);
}

int answer_hook(const Arguments& arguments) {
  const std::optional<agents::Agent> agent =
      arguments.operands.empty() ? std::nullopt : agents::parse_agent(arguments.operands[0]);
  if (!agent) throw_usage("name the agent: claude, codex, gemini, cursor, opencode or copilot");
  const std::optional<std::string> input = read_all(STDIN_FILENO, event_size_limit);
  try {
    if (!input) throw Error(ErrorCode::limit, "the event is larger than 16 MiB");
    print(reply_to(*agent, *input, arguments));
  } catch (const Error& error) {
    const std::optional<std::string> denial = agents::reply_to_fault(
        *agent, input.value_or(""), std::string(trim(render(error.diagnostic()))));
    if (!denial) throw;
    print(*denial);
  }
  return 0;
}

}  // namespace

Command hook_command() {
  return {
      .name = "hook",
      .summary = "answer a coding agent's hook, before it uses a tool",
      .usage = "claude|codex|gemini|cursor|opencode|copilot [POLICY] [--sandbox]",
      .details =
          "Reads the agent's event on standard input and replies in that agent's form. Any "
          "error\nblocks the tool: it exits with 2, or for Copilot denies. `vaultc init --agent "
          "NAME` registers it.",
      .options = {{"sandbox", "", "rewrite each command to run confined"},
                  {"followed", "",
                   "for Copilot: a second such hook comes next, so this one may ask"},
                  {"session", "NAME", "the session for its commands (default: the conversation's)"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc hook claude --sandbox < event.json",
      .run = answer_hook};
}

}  // namespace vaultc::cli
