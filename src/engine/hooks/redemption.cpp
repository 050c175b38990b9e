#include "engine/hooks/redemption.hpp"

#include <unistd.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/hooks/conversation.hpp"
#include "engine/hooks/ticket_relay.hpp"
#include "engine/session/session_files.hpp"

namespace vaultc::engine {
namespace {

[[noreturn]] void refuse_ticket(const char* why) {
  throw Error(ErrorCode::bad_ticket, format_text("{}, so nothing was run", why),
              "send the plain command, which the hook will judge");
}

bool follows_folder(const Ticket& ticket) {
  constexpr std::string_view signs[] = {"cd", "pushd", "popd", "source", "eval", ". "};
  return !ticket.agents_folder.empty() && ticket.options.session && !ticket.is_unconfined &&
         std::ranges::any_of(signs,
                             [&](std::string_view sign) { return has_text(ticket.script, sign); });
}

std::string folder_report(const Ticket& ticket) { return ".vaultc-folder-" + ticket.id; }

// On the script's first line, so that its lines keep their numbers.
std::string prelude_to_report_folder(const Engine& engine, const Ticket& ticket) {
  // The sandbox's own $TMPDIR is the session's folder, but one in the workspace is kept.
  const std::string given = engine.options().environment.value("TMPDIR").value_or("");
  const char* folder = is_within(given, engine.context().workspace) ? "/tmp" : "${TMPDIR:-/tmp}";
  const std::string report = format_text("pwd -P >|'{}/{}'", folder, folder_report(ticket));
  std::string prelude = format_text(R"(trap "{{ set +ex; {}; }} 2>/dev/null" EXIT; )", report);
  if (!has_text(ticket.script, "trap")) return prelude;
  // The script may replace that trap, so each move of its own shell is reported too.
  for (const char* move : {"cd", "pushd", "popd"})
    prelude += format_text(R"(eval "{}() {{ builtin {} \"\$@\" && )"
                           R"({{ ((BASH_SUBSHELL)) || {} || :; }} 2>/dev/null; }}"; )",
                           move, move, report);
  return prelude;
}

}  // namespace

Ticket ticket_for(const Tickets& tickets, const std::string& id, const agents::Rewriting& given) {
  std::optional<Ticket> ticket = tickets.find(id);
  if (!ticket) refuse_ticket("no hook gave this ticket, or it has been used");
  if (ticket->rewriting != given) refuse_ticket("this is not the command that the hook wrote");
  return std::move(*ticket);
}

std::optional<int> spend_or_relay(const Tickets& tickets, const Ticket& ticket) {
  const Tickets::Spending spending = tickets.spend(ticket.id);
  if (spending == Tickets::Spending::spent) return std::nullopt;
  if (spending == Tickets::Spending::gone) refuse_ticket("this ticket has been used");
  if (const std::optional<int> exit_code = run_through_relay(tickets, ticket)) return exit_code;
  throw Error(ErrorCode::bad_ticket,
              "this was started inside the agent's own sandbox, where vaultc cannot make its own",
              "ask the user to run `vaultc doctor`, which says what the agent's settings lack");
}

Options options_to_redeem(const Ticket& ticket, const Options& given) {
  if (given.served_agent && given.session != ticket.options.session)
    refuse_ticket("this ticket is another conversation's");
  if (!ticket.folder.empty() && chdir(ticket.folder.c_str()) != 0)
    throw_system_error("change to " + ticket.folder);
  Options options = ticket.options;
  options.served_agent = given.served_agent;
  options.agents_rules = given.agents_rules;
  options.supervised = true;
  return options;
}

LaunchRequest request_to_redeem(const Engine& engine, const Ticket& ticket) {
  const bool was_asked = ticket.rewriting.verb == agents::Verb::asked;
  LaunchRequest request{.script = ticket.script,
                        .consent = was_asked ? Consent::approved : Consent::none,
                        .session = ticket.options.session,
                        .approved_hosts = ticket.hosts,
                        .agent_process = ticket.agent_process,
                        .is_from_hook = true};
  if (follows_folder(ticket)) request.prelude = prelude_to_report_folder(engine, ticket);
  const std::optional<ServedAgent>& served = engine.options().served_agent;
  if (request.session && !ticket.is_unconfined)
    request.copied_files = Conversation(engine.options().environment, *request.session)
                               .take_temporary_files(served ? served->temporary_folder : -1);
  return request;
}

void apply_answer(const Ticket& ticket, Launch& launch) {
  if (launch.verdict().is_unconfined && !ticket.is_unconfined)
    refuse_ticket("the policy has changed since the hook judged this");
  if (ticket.decision != access::Decision::prompt) return;
  const std::vector<access::RuleRef> spoken_of = deciding_rules(launch.verdict());
  for (const access::RuleRef& rule : launch.path_questions()) {
    const auto is_same = [&](const access::RuleRef& other) {
      return other->summary == rule->summary;
    };
    if (std::ranges::any_of(spoken_of, is_same)) launch.answer_path(rule, true);
  }
}

// As in Claude Code's own shell, a `cd` lasts if the command succeeds and stays in the project.
std::string keep_folder(const Engine& engine, const Ticket& ticket, const Launch& launch,
                        bool has_succeeded) {
  if (!follows_folder(ticket) || launch.verdict().is_unconfined) return {};
  std::string folder = take_from_session(launch.entrance(), folder_report(ticket));
  if (!has_succeeded || !folder.ends_with('\n') || !is_absolute(folder)) return {};
  folder.pop_back();
  const host::Resolved real = host::locate(folder);
  const bool stays =
      real.kind == FileKind::folder && is_within(real.path, engine.context().workspace);
  const std::string& next = stays ? real.path : ticket.agents_folder;
  if (next != ticket.folder)
    Conversation(engine.options().environment, ticket.options.session.value())
        .set_folder(ticket.agents_folder, next);
  if (real.path == host::locate(next).path) return {};
  return format_text("{} is outside the project, so the next command starts in {}", folder, next);
}

}  // namespace vaultc::engine
