#include "engine/hook.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/log/launch_events.hpp"
#include "programs/remotes.hpp"

namespace vaultc::engine {
namespace {

using access::Decision;
using agents::Event;
using agents::Reply;

// The agent may run this in another folder than its event named, as Codex does with `workdir`. So
// the project is always spelt out: otherwise that folder would choose the policy.
std::string through_run(const Engine& engine, const Event& event, const std::string& program,
                        bool is_approved) {
  const Options& options = engine.options();
  std::vector<std::string> words = {program, "run"};
  for (const std::string& policy : options.policies)
    words.push_back(normal_path(policy, host::current_folder()));
  if (options.workspace) words.insert(words.end(), {"--workspace", engine.project()});
  if (options.project || !options.workspace)
    words.insert(words.end(), {"--project", engine.project()});
  if (options.home) words.insert(words.end(), {"--home", engine.context().home});
  if (is_approved) words.emplace_back("--approved");
  words.insert(words.end(), {"--shell", event.subject});
  return shell_join(words);
}

bool only_the_default_spoke(const judge::Verdict& verdict) {
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      using Kind = judge::Reason::Kind;
      if (reason.kind != Kind::fallback && reason.kind != Kind::note) return false;
    }
  }
  return true;
}

Reply answer_command(const Engine& engine, const Event& event, const std::string& program,
                     const Audit& audit) {
  const judge::Verdict verdict = engine.judge().script(event.subject);
  Reply reply{.decision = verdict.decision, .reason = explain(verdict)};
  if (!engine.policy().sets_command_default() && only_the_default_spoke(verdict))
    reply.decision.reset();
  if (event.kind == Event::Kind::foreign_script && reply.decision != Decision::forbidden) {
    reply = {.decision = Decision::prompt,
             .reason = "vaultc cannot read PowerShell, so the user must approve this."};
  }
  if (!engine.options().unconfined && reply.decision != Decision::forbidden)
    reply.rewritten = through_run(engine, event, program, reply.decision != Decision::allow);
  if (const std::string_view remark = trust_remark(engine.discovered().trust); !remark.empty())
    reply.reason += format_text(" (Note: {}.)", remark);
  Decided decided = decided_by(verdict);
  decided.decision = reply.decision;
  audit.record(decided);
  return reply;
}

struct ToolRuling {
  access::Ruling ruling;
  bool default_restricts = false;  // the policy chose the default, so that it holds for tools too
};

ToolRuling judge_fetch(const Engine& engine, const std::string& url) {
  const access::Hosts hosts = hosts_under(engine.policy(), {});
  const std::optional<access::Endpoint> endpoint = programs::endpoint_of_url({.text = url});
  return {
      .ruling = endpoint ? hosts.decide(*endpoint) : access::Ruling{.decision = Decision::prompt},
      .default_restricts = !hosts.entries.empty() || !hosts.catch_alls.empty()};
}

ToolRuling judge_file_tool(const Engine& engine, const std::string& path, bool writes) {
  const access::Ruling reading = engine.judge_path(path, access::Access::read);
  const bool is_read_only =
      std::ranges::any_of(engine.policy().defaults,
                          [](const policy::Defaults& call) { return call.read_only == true; });
  return {.ruling = writes ? engine.judge_path(path, access::Access::write) : reading,
          .default_restricts = reading.decision != Decision::allow || is_read_only};
}

// An agent's own tools are held to restrictions; what is merely not granted is left to the agent.
Reply answer_tool(const Engine& engine, const Event& event, const Audit& audit) {
  const auto [ruling, default_restricts] =
      event.kind == Event::Kind::fetch
          ? judge_fetch(engine, event.subject)
          : judge_file_tool(engine, event.subject, event.kind == Event::Kind::write);
  if (ruling.decision == Decision::allow || (ruling.rules.empty() && !default_restricts)) return {};
  Decided decided{.decision = ruling.decision, .about = Decided::About::read};
  if (event.kind == Event::Kind::write) decided.about = Decided::About::write;
  if (event.kind == Event::Kind::fetch) decided.about = Decided::About::fetch;
  std::string cause = "is not among what the policy allows.";
  if (!ruling.rules.empty()) {
    const access::RuleRef& rule = ruling.rules[0];
    decided.rules = {rule};
    cause = format_text("is restricted by {}. {}", rule->place(), rule->justification);
  }
  audit.record(decided);
  return {.decision = ruling.decision,
          .reason = printable(format_text("{} {}", shorten(event.subject), trim(cause)))};
}

}  // namespace

Options options_for_event(Options given, const Event& event, bool confine) {
  given.working_folder = event.folder;
  if (event.project != event.folder) given.project = event.project;
  given.unconfined = !confine || !event.can_rewrite;
  given.is_hook = true;
  return given;
}

Reply answer_event(const Engine& engine, const Event& event, const std::string& program) {
  // An agent acts on this answer, so it may not rest on a guess.
  if (engine.discovered().trust == load::TrustState::unknown) {
    throw Error(ErrorCode::bad_trust,
                "the trust records cannot be read, so the policy is not known",
                "run the hook outside the sandbox, as the user who owns ~/.local/state/vault");
  }
  const Audit audit(engine, format_text("hook {}", name_of(event.agent)), event.subject);
  const bool is_command =
      event.kind == Event::Kind::script || event.kind == Event::Kind::foreign_script;
  return is_command ? answer_command(engine, event, program, audit)
                    : answer_tool(engine, event, audit);
}

}  // namespace vaultc::engine
