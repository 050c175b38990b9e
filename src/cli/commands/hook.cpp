#include <unistd.h>

#include "agents/hook_protocol.hpp"
#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/audit.hpp"
#include "cli/output.hpp"
#include "cli/verdict_output.hpp"
#include "host/environment.hpp"
#include "policy/remotes.hpp"

namespace vaultc::cli {
namespace {

using agents::Event;
using agents::Reply;
using policy::Decision;

constexpr std::size_t event_size_limit = std::size_t{16} << 20;

std::string through_run(const Event& event, const Context& context, const ContextOptions& options,
                        bool is_approved) {
  std::vector<std::string> words = {host::own_program(), "run"};
  for (const std::string& policy : options.policies)
    words.push_back(normal_path(policy, host::current_folder()));
  if (options.workspace) words.insert(words.end(), {"--workspace", context.site().workspace});
  if (options.project) words.insert(words.end(), {"--project", *options.project});
  if (options.home) words.insert(words.end(), {"--home", context.site().home});
  if (is_approved) words.emplace_back("--approved");
  words.insert(words.end(), {"--shell", event.subject});
  return shell_join(words);
}

bool only_the_default_spoke(const policy::Verdict& verdict) {
  return std::ranges::all_of(verdict.commands, [](const policy::CommandVerdict& command) {
    return std::ranges::all_of(command.reasons, [](const policy::Reason& reason) {
      return reason.kind == policy::Reason::Kind::fallback ||
             reason.kind == policy::Reason::Kind::note;
    });
  });
}

Reply answer_command(const Event& event, const Context& context, const ContextOptions& options,
                     const Audit& audit) {
  const policy::Verdict verdict = context.judge().script(event.subject);
  Reply reply{verdict.decision, explain(verdict)};
  if (!context.policy().sets_command_default() && only_the_default_spoke(verdict))
    reply.decision.reset();
  if (event.kind == Event::Kind::foreign_script && reply.decision != Decision::forbidden)
    reply = {Decision::prompt, "vaultc cannot read PowerShell, so the user must approve this."};
  if (!options.unconfined && reply.decision != Decision::forbidden)
    reply.rewritten = through_run(event, context, options, reply.decision != Decision::allow);
  if (!context.discovered().is_trusted)
    reply.reason +=
        " (The project's own policy is not trusted yet, so only its restrictions apply.)";
  audit.record("decision",
               {{"decision", reply.decision ? std::string(name_of(*reply.decision)) : "abstain"},
                {"rules", deciding_places(verdict)}});
  return reply;
}

// An agent's own tools are held to restrictions; what is merely not granted is left to the agent.
Reply answer_tool(const Event& event, const Context& context, const Audit& audit) {
  const policy::Policy& policy = context.policy();
  access::Ruling ruling;
  bool default_restricts = false;
  if (event.kind == Event::Kind::fetch) {
    const access::Hosts hosts = hosts_under(policy, {});
    const std::optional<access::Endpoint> endpoint =
        policy::endpoint_of_url({.text = event.subject});
    ruling = endpoint ? hosts.decide(*endpoint) : access::Ruling{Decision::prompt};
    default_restricts = !hosts.entries.empty() || !hosts.catch_alls.empty();
  } else {
    const bool writes = event.kind == Event::Kind::write;
    ruling =
        context.judge_path(event.subject, writes ? access::Access::write : access::Access::read);
    default_restricts =
        context.judge_path(event.subject, access::Access::read).decision != Decision::allow ||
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
  ContextOptions options = ContextOptions::from(arguments);
  options.policies.erase(options.policies.begin());
  options.working_folder = event.folder;
  if (event.project != event.folder) options.project = event.project;
  options.unconfined = !arguments.has("sandbox") || !event.can_rewrite;
  options.is_hook = true;
  const Context& context = Context::lasting(options);
  const Audit audit(context, "hook " + arguments.operands[0], event.subject);
  const bool is_command =
      event.kind == Event::Kind::script || event.kind == Event::Kind::foreign_script;
  print(agents::render_reply(event, is_command ? answer_command(event, context, options, audit)
                                               : answer_tool(event, context, audit)));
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
