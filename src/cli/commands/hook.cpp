#include <unistd.h>

#include "agents/hook_protocol.hpp"
#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "engine/audit.hpp"
#include "host/environment.hpp"
#include "programs/remotes.hpp"

namespace vaultc::cli {
namespace {

using agents::Event;
using agents::Reply;
using policy::Decision;

constexpr std::size_t event_size_limit = std::size_t{16} << 20;

std::string through_run(const Event& event, const engine::Engine& engine,
                        const engine::Options& options, bool is_approved) {
  std::vector<std::string> words = {host::own_program(), "run"};
  for (const std::string& policy : options.policies)
    words.push_back(normal_path(policy, host::current_folder()));
  if (options.workspace) words.insert(words.end(), {"--workspace", engine.site().workspace});
  if (options.project) words.insert(words.end(), {"--project", *options.project});
  if (options.home) words.insert(words.end(), {"--home", engine.site().home});
  if (is_approved) words.emplace_back("--approved");
  words.insert(words.end(), {"--shell", event.subject});
  return shell_join(words);
}

bool only_the_default_spoke(const judge::Verdict& verdict) {
  return std::ranges::all_of(verdict.commands, [](const judge::CommandVerdict& command) {
    return std::ranges::all_of(command.reasons, [](const judge::Reason& reason) {
      return reason.kind == judge::Reason::Kind::fallback ||
             reason.kind == judge::Reason::Kind::note;
    });
  });
}

Reply answer_command(const Event& event, const engine::Engine& engine,
                     const engine::Options& options, const engine::Audit& audit) {
  const judge::Verdict verdict = engine.judge().script(event.subject);
  Reply reply{verdict.decision, explain(verdict)};
  if (!engine.policy().sets_command_default() && only_the_default_spoke(verdict))
    reply.decision.reset();
  if (event.kind == Event::Kind::foreign_script && reply.decision != Decision::forbidden)
    reply = {Decision::prompt, "vaultc cannot read PowerShell, so the user must approve this."};
  if (!options.unconfined && reply.decision != Decision::forbidden)
    reply.rewritten = through_run(event, engine, options, reply.decision != Decision::allow);
  if (!engine.discovered().is_trusted)
    reply.reason +=
        " (The project's own policy is not trusted yet, so only its restrictions apply.)";
  audit.record("decision",
               {{"decision", reply.decision ? std::string(name_of(*reply.decision)) : "abstain"},
                {"rules", deciding_places(verdict)}});
  return reply;
}

// An agent's own tools are held to restrictions; what is merely not granted is left to the agent.
Reply answer_tool(const Event& event, const engine::Engine& engine, const engine::Audit& audit) {
  const policy::Policy& policy = engine.policy();
  access::Ruling ruling;
  bool default_restricts = false;
  if (event.kind == Event::Kind::fetch) {
    const access::Hosts hosts = hosts_under(policy, {});
    const std::optional<access::Endpoint> endpoint =
        programs::endpoint_of_url({.text = event.subject});
    ruling = endpoint ? hosts.decide(*endpoint) : access::Ruling{Decision::prompt};
    default_restricts = !hosts.entries.empty() || !hosts.catch_alls.empty();
  } else {
    const bool writes = event.kind == Event::Kind::write;
    ruling =
        engine.judge_path(event.subject, writes ? access::Access::write : access::Access::read);
    default_restricts =
        engine.judge_path(event.subject, access::Access::read).decision != Decision::allow ||
        std::ranges::any_of(policy.defaults,
                            [](const policy::Defaults& call) { return call.read_only == true; });
  }
  if (ruling.decision == Decision::allow || (ruling.rules.empty() && !default_restricts)) return {};
  const access::RuleRef rule = ruling.rules.empty() ? nullptr : ruling.rules[0];
  audit.record("decision", {{"decision", std::string(name_of(ruling.decision))},
                            {"rules", rule ? rule->place() : ""}});
  const std::string cause =
      rule ? format_text("is restricted by {}. {}", rule->place(), rule->justification)
           : "is not among what the policy allows.";
  return {ruling.decision, printable(format_text("{} {}", shorten(event.subject), trim(cause)))};
}

int answer_hook(const Arguments& arguments) {
  const std::optional<agents::Agent> agent =
      arguments.operands.empty() ? std::nullopt : agents::parse_agent(arguments.operands[0]);
  if (!agent) throw_usage("name the agent: claude, codex, gemini or cursor");
  const std::optional<std::string> input = read_all(STDIN_FILENO, event_size_limit);
  if (!input) throw Error("limit", "the event is larger than 16 MiB");
  const Event event =
      agents::parse_event(*agent, *input, host::variable("CLAUDE_PROJECT_DIR").value_or(""));
  if (event.kind == Event::Kind::other) {
    print(agents::render_reply(event, {}));
    return 0;
  }
  engine::Options options = engine_options(arguments);
  options.policies.erase(options.policies.begin());
  options.working_folder = event.folder;
  if (event.project != event.folder) options.project = event.project;
  options.unconfined = !arguments.has("sandbox") || !event.can_rewrite;
  options.is_hook = true;
  const engine::Engine& engine = engine::Engine::lasting(options);
  const engine::Audit audit(engine, "hook " + arguments.operands[0], event.subject);
  const bool is_command =
      event.kind == Event::Kind::script || event.kind == Event::Kind::foreign_script;
  print(agents::render_reply(event, is_command ? answer_command(event, engine, options, audit)
                                               : answer_tool(event, engine, audit)));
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
