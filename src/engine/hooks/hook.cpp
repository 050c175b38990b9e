#include "engine/hooks/hook.hpp"

#include <array>

#include "agents/asking.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/agent/agent_commands.hpp"
#include "engine/hooks/conversation.hpp"
#include "engine/hooks/own_tools.hpp"
#include "engine/hooks/questioning.hpp"
#include "engine/hooks/ticket_relay.hpp"
#include "engine/hooks/tickets.hpp"
#include "engine/log/launch_events.hpp"
#include "engine/session/sessions.hpp"
#include "engine/undo/undoable.hpp"

namespace vaultc::engine {
namespace {

using access::Decision;
using agents::Agent;
using agents::Event;
using agents::Reply;

bool only_the_default_spoke(const judge::Verdict& verdict) {
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      using Kind = judge::Reason::Kind;
      if (reason.kind != Kind::fallback && reason.kind != Kind::note) return false;
    }
  }
  return true;
}

// A yes answers a rule's `prompt` on a path, but grants none that no rule speaks of.
bool asks_about_an_unruled_path(const judge::Verdict& verdict) {
  for (const judge::CommandVerdict& command : verdict.commands) {
    for (const judge::Reason& reason : command.reasons) {
      if (reason.kind == judge::Reason::Kind::path && reason.decision == Decision::prompt &&
          !reason.access_rule)
        return true;
    }
  }
  return false;
}

std::string way_forward(std::span<const Allowance> lacked) {
  if (lacked.empty()) return {};
  return printable(format_text(
      " To ask the user for it, send `vaultc allow {}` as a whole command.", text_of(lacked)));
}

class Answer {
 public:
  Answer(const Engine& engine, const HookCall& call)
      : engine_(engine), call_(call), event_(call.event), tickets_(engine.options().environment) {}

  Reply to_command() const {
    if (std::optional<Reply> again = to_rewritten_command()) return std::move(*again);
    const AgentVerdict judged = judge_for_agent(engine_, event_.script);
    Reply reply = if_it_can_ask(unless_undoable(first_reply(judged), judged));
    bool is_news = true;
    if (reply.decision == Decision::forbidden) {
      is_news = tickets_.is_first_to_answer(call_key());
    } else if (!engine_.options().unconfined) {
      Ticket ticket = ticket_for(judged, reply);
      is_news = tickets_.issue(ticket, call_key());
      if (is_news && needs_relay(ticket)) start_relay(tickets_, ticket, call_.program);
      reply = in_copilots_turn(reply_with(ticket), is_news);
      if (reply.decision == Decision::forbidden) tickets_.spend(ticket.id);
    }
    Decided decided = decided_by(judged.verdict);
    decided.decision = reply.decision;
    if (is_news) record(event_.script, decided);
    return reply;
  }

  Reply to_tool() const {
    ToolVerdict verdict = judge_tool(engine_, event_);
    if (can_widen()) verdict.reply.reason += way_forward(verdict.lacked);
    const bool is_news = verdict.reply.decision && tickets_.is_first_to_answer(call_key());
    Reply reply = in_copilots_turn(if_it_can_ask(verdict.reply), is_news);
    if (is_news) {
      verdict.decided.decision = reply.decision;
      verdict.decided.reason = verdict.reply.reason;
      record(verdict.subject, verdict.decided);
    }
    const Options& options = engine_.options();
    const bool may_write =
        event_.kind == Event::Kind::write && reply.decision != Decision::forbidden;
    if (may_write && call_.confines && options.session) {
      for (const std::string& path : temporary_files_in(engine_, event_))
        Conversation(options.environment, *options.session).note_temporary_file(path);
    }
    return reply;
  }

 private:
  // Another hook has been before us, or the model repeats what it saw. Either way the answer
  // stands, if it came from the same policy.
  std::optional<Reply> to_rewritten_command() const {
    const std::optional<std::string> id = agents::ticket_named_in(event_.script);
    if (!id) return std::nullopt;
    const std::optional<Ticket> ticket = tickets_.find(*id);
    const std::string_view script = trim(event_.script);
    if (ticket && ticket->options.session == engine_.options().session &&
        script == command_line(program_to_name(), ticket->rewriting, *id)) {
      if (std::optional<Reply> own = under_another_policy(*ticket)) return own;
      const Reply reply = if_it_can_ask(reply_with(*ticket));
      const bool is_same_call = !event_.call.empty() && ticket->call == event_.call;
      return is_same_call ? in_copilots_turn(reply, false) : reply;
    }
    if (!ticket && !script.starts_with(shell_quote(program_to_name()) + " ")) return std::nullopt;
    return Reply{.decision = Decision::forbidden,
                 .reason = "only the hook writes such a command. Send the plain one."};
  }

  // The stricter answer holds. Of two equal ones, that of the hook which was given a policy.
  std::optional<Reply> under_another_policy(const Ticket& ticket) const {
    if (ticket.options.policies == pinned_options().policies) return std::nullopt;
    HookCall plain = call_;
    plain.event.script = ticket.script;
    Reply own = Answer(engine_, plain).to_command();
    const bool takes_over = own.decision > ticket.decision ||
                            (own.decision == ticket.decision && ticket.options.policies.empty());
    return takes_over ? std::optional(std::move(own)) : std::nullopt;
  }

  Reply first_reply(const AgentVerdict& judged) const {
    Reply reply{.decision = judged.verdict.decision, .reason = explain(judged.verdict)};
    if (!engine_.policy().sets_command_default() && only_the_default_spoke(judged.verdict) &&
        !judged.needs_a_person)
      reply.decision.reset();
    if (event_.kind == Event::Kind::foreign_script && reply.decision != Decision::forbidden) {
      reply = {.decision = Decision::prompt,
               .reason = "vaultc cannot read PowerShell, so the user must approve this."};
    }
    if (can_widen() && !judged.verdict.is_unconfined) add_way_forward(reply, judged.verdict);
    if (const std::string_view remark = trust_remark(engine_.discovered().trust); !remark.empty())
      reply.reason += format_text(" (Note: {}.)", remark);
    return reply;
  }

  // Nobody is asked about a command that the sandbox would refuse even after a yes.
  void add_way_forward(Reply& reply, const judge::Verdict& verdict) const {
    if (reply.decision != Decision::forbidden && !asks_about_an_unruled_path(verdict)) return;
    const std::vector<Allowance> lacked = allowances_lacked(engine_, event_.script, verdict);
    const auto is_path = [](const Allowance& each) { return each.kind != Allowance::Kind::host; };
    if (std::ranges::any_of(lacked, is_path)) reply.decision = Decision::forbidden;
    if (reply.decision == Decision::forbidden) reply.reason += way_forward(lacked);
  }

  Reply unless_undoable(Reply reply, const AgentVerdict& judged) const {
    const bool may_be_undoable = reply.decision == Decision::prompt && !judged.needs_a_person &&
                                 event_.kind == Event::Kind::script;
    if (!may_be_undoable) return reply;
    const HookCheckpoint found = answer_hook_with_checkpoint(engine_, audit_of(event_.script),
                                                             judged.verdict, event_.script);
    if (found.answers)
      return {.decision = Decision::allow,
              .reason = "a checkpoint was taken, so `vaultc undo` can take this back."};
    if (!found.obstacle.empty())
      reply.reason +=
          format_text(" (No checkpoint can take it back: {}.)", printable(found.obstacle));
    return reply;
  }

  bool can_widen() const { return call_.confines && engine_.options().session; }

  Reply if_it_can_ask(Reply reply) const {
    if (reply.decision != Decision::prompt) return reply;
    const std::string obstacle =
        obstacle_to_asking(engine_, event_, agent_process(), call_.program);
    return obstacle.empty() ? reply : agents::without_asking(std::move(reply), obstacle);
  }

  // Copilot runs its hooks one after another, asks for each, and drops the changes that come with a
  // question. So the first asks, and the others, which it reaches only after a yes, make the
  // changes.
  Reply in_copilots_turn(Reply reply, bool is_first) const {
    if (event_.sender != Agent::copilot || reply.decision != Decision::prompt) return reply;
    if (!is_first) reply.decision = Decision::allow;
    const bool changes_nothing = reply.rewritten.empty() && reply.filter.empty();
    if (changes_nothing || (call_.is_followed && !event_.call.empty())) return reply;
    return agents::without_asking(
        std::move(reply),
        "Copilot can ask only with the hooks that `vaultc init --agent copilot` writes");
  }

  // Gemini distrusts a command with an absolute path that some output has shown. So it gets the
  // bare name, where that finds this program and no command could plant another before it.
  std::string program_to_name() const {
    if (event_.sender != Agent::gemini || engine_.options().served_agent) return call_.program;
    std::string name(base_name(call_.program));
    const std::string search_path = engine_.options().environment.value("PATH").value_or("");
    for (const std::string_view folder : split(search_path, ':')) {
      if (!is_absolute(folder)) break;
      const std::string path = child_path(folder, name);
      const host::Resolved found = host::locate(path);
      if (found.path == call_.program) return name;
      if (found.kind != FileKind::missing ||
          engine_.judge_path(path, access::Access::write).decision == Decision::allow)
        break;
    }
    return call_.program;
  }

  // The agent may run the command in another folder than its event named. So the project is always
  // spelt out: otherwise that folder would choose the policy.
  Options pinned_options() const {
    const Options& given = engine_.options();
    Options pinned{.session = given.session, .agents_start = given.agents_start, .environment = {}};
    for (const std::string& policy : given.policies)
      pinned.policies.push_back(normal_path(policy, host::current_folder()));
    if (given.workspace) pinned.workspace = engine_.project();
    if (given.project || !given.workspace) pinned.project = engine_.project();
    if (given.home) pinned.home = engine_.context().home;
    return pinned;
  }

  Ticket ticket_for(const AgentVerdict& judged, const Reply& reply) const {
    const agents::Verb verb =
        reply.decision == Decision::allow ? agents::Verb::judged : agents::Verb::asked;
    return {.rewriting = rewriting_of(event_.sender, verb, event_.script, reply.reason),
            .decision = reply.decision,
            .reason = reply.reason,
            .script = event_.script,
            .call = event_.call,
            .options = pinned_options(),
            // Some versions of Codex do not tell of `workdir`.
            .folder = event_.sender == Agent::codex ? "" : event_.folder,
            .agents_folder = event_.keeps_folder ? event_.agents_folder : "",
            .agent_process = agent_process(),
            .hosts = judged.hosts,
            .allowances = judged.allowances,
            .is_unconfined = judged.verdict.is_unconfined};
  }

  Reply reply_with(const Ticket& ticket) const {
    Reply reply{.decision = ticket.decision,
                .reason = ticket.reason,
                .rewritten = command_line(program_to_name(), ticket.rewriting, ticket.id)};
    // The label may have had to respell it.
    const std::string exact = agents::shown_script(trim(ticket.script));
    if (ticket.decision == Decision::prompt && exact != ticket.rewriting.label)
      reply.reason += "\nThe exact command:\n" + exact;
    return reply;
  }

  // Codex keeps a command in its sandbox even after a yes.
  bool needs_relay(const Ticket& ticket) const {
    return event_.sender == Agent::codex && ticket.rewriting.verb == agents::Verb::asked &&
           !engine_.options().served_agent;
  }

  std::optional<pid_t> agent_process() const {
    const std::optional<ServedAgent>& served = engine_.options().served_agent;
    return served ? served->process : calling_agent();
  }

  std::string call_key() const {
    if (event_.call.empty()) return {};
    return join(
        std::array{event_.conversation, event_.call, event_.script, join(event_.targets, "\n")},
        "\n");
  }

  Audit audit_of(std::string_view subject) const {
    return {engine_, format_text("hook {}", name_of(event_.sender)), subject,
            engine_.options().session};
  }

  void record(std::string_view subject, const Decided& decided) const {
    audit_of(subject).record(decided);
  }

  const Engine& engine_;
  const HookCall& call_;
  const Event& event_;
  Tickets tickets_;
};

}  // namespace

Reply answer_call(const Engine& engine, const HookCall& call) {
  // An agent acts on this answer, so it may not rest on a guess.
  if (engine.discovered().trust == load::TrustState::unknown) {
    throw Error(ErrorCode::bad_trust,
                "the trust records cannot be read, so the policy is not known",
                "run the hook outside the sandbox, as the user who owns ~/.local/state/vault");
  }
  const Answer answer(engine, call);
  const Event::Kind kind = call.event.kind;
  return kind == Event::Kind::script || kind == Event::Kind::foreign_script ? answer.to_command()
                                                                            : answer.to_tool();
}

}  // namespace vaultc::engine
