#include "base/format.hpp"
#include "cli/engine_options.hpp"
#include "cli/launching.hpp"
#include "cli/output.hpp"
#include "engine/hooks/redemption.hpp"
#include "engine/session/widening.hpp"
#include "exec/common/child.hpp"

namespace vaultc::cli {
namespace {

std::optional<int> launch_ticket(const engine::Engine& engine, const engine::Ticket& ticket) {
  engine::Launch launch(engine, engine::request_to_redeem(engine, ticket));
  engine::apply_answer(ticket, launch);
  const std::optional<int> status = carry_out(engine, launch, {});
  const std::string news = status ? engine::keep_folder(engine, ticket, launch, *status == 0) : "";
  if (!news.empty()) notify(news);
  return status;
}

int redeem(agents::Verb verb, const Arguments& arguments) {
  if (arguments.operands.size() != 1 || !arguments.has("ticket"))
    throw_usage("only a hook writes this command", "use `vaultc run`");
  const engine::Tickets tickets(host::Environment::of_process());
  const engine::Ticket ticket =
      engine::ticket_for(tickets, arguments.value("ticket").value_or(""),
                         {.verb = verb,
                          .label = arguments.operands[0],
                          .because = arguments.value("because").value_or("")});
  if (const std::optional<int> exit_code = engine::spend_or_relay(tickets, ticket))
    return *exit_code;

  const engine::Engine& engine =
      open_engine(engine::options_to_redeem(ticket, engine_options(arguments)));
  mention_trust(engine);
  if (ticket.allowances.empty()) return exit_code_after(launch_ticket(engine, ticket));
  engine::widen_session(engine, ticket.options.session.value(), ticket.allowances,
                        ticket.agent_process);
  print(format_text("vaultc: allowed {}\n", engine::text_of(ticket.allowances)));
  return 0;
}

constexpr Option ticket_option = {"ticket", "ID", "what the hook recorded; it serves once"};

}  // namespace

Command judged_command() {
  return {.name = "judged",
          .summary = "run a command that a hook has allowed; hooks write this",
          .usage = "LABEL --ticket ID",
          .details =
              "Runs the ticket's script as `run` would, in its conversation's session, and never "
              "asks.\nExits as `run` does.",
          .options = {ticket_option},
          .example = "vaultc judged 'ls -la' --ticket 5f0c2e9a71d4b836",
          .error_status = exec::exit_failed,
          .run = [](const Arguments& given) { return redeem(agents::Verb::judged, given); }};
}

Command asked_command() {
  return {
      .name = "asked",
      .summary = "run a command that a hook had the agent ask about; hooks write this",
      .usage = "LABEL [--because TEXT] --ticket ID",
      .details = "The same as `judged`, for a command that the person has approved in the agent.",
      .options = {{"because", "TEXT", "the reason, for an agent that shows only the command"},
                  ticket_option},
      .example = "vaultc asked 'npm ci' --ticket 0b7e44c1a9f3d205",
      .error_status = exec::exit_failed,
      .run = [](const Arguments& given) { return redeem(agents::Verb::asked, given); }};
}

}  // namespace vaultc::cli
