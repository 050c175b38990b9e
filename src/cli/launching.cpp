#include "cli/launching.hpp"

#include <sys/wait.h>

#include <csignal>
#include <utility>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/allow_hint.hpp"
#include "cli/checkpoint_output.hpp"
#include "cli/event_output.hpp"
#include "cli/output.hpp"
#include "cli/plan_output.hpp"
#include "cli/questions.hpp"
#include "cli/verdict_output.hpp"
#include "engine/agent/agent_commands.hpp"
#include "exec/common/child.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

void say_refused(const judge::Verdict& verdict, std::string_view lead) {
  print_error(format_text("vaultc: {}\n  {}\n", lead, replace_all(explain(verdict), "\n", "\n  ")));
}

bool gets_permission(const engine::Engine& engine, engine::Launch& launch) {
  const judge::Verdict& verdict = launch.verdict();
  if (verdict.decision == access::Decision::forbidden) say_refused(verdict, "refused");
  if (launch.needs_a_person() && !ask_about_command(engine, launch)) {
    say_refused(verdict, verdict.is_unconfined ? "refused: only a person can let this run "
                                                 "unconfined, and there is no terminal to ask on"
                         : verdict.possibly_forbidden
                             ? "refused: this may be a forbidden command, which only a person at a "
                               "terminal can approve"
                             : "refused: this needs approval, and there is no terminal to ask on");
  }
  if (!launch.is_permitted() && !verdict.is_unconfined && engine.options().session) {
    const std::string hint = allow_hint(engine, launch.asking(),
                                        engine::allowances_lacked(engine, launch.text(), verdict));
    if (!hint.empty()) notify(hint);
  }
  return launch.is_permitted();
}

void start(engine::Launch& launch, bool explains) {
  std::string said;  // by an earlier attempt
  do {
    const engine::Prepared prepared =
        launch.prepare(explains ? plan::Graded::all_rules : plan::Graded::written_rules);
    if (explains)
      print_error("vaultc: " + to_text(launch.verdict()) + describe_reach(prepared.plan, true) +
                  to_text(prepared.fidelity));
    if (!prepared.weaker.empty() && std::exchange(said, prepared.weaker) != prepared.weaker)
      notify("weaker sandbox: " + prepared.weaker);
    if (!prepared.not_shared.empty()) notify("this session shares less: " + prepared.not_shared);
  } while (!launch.start());
  if (const std::string weaker = launch.weaker_than_hoped(); !weaker.empty())
    notify("weaker sandbox: " + weaker);
}

// Gives the command's `wait` status.
int run_to_its_end(const engine::Engine& engine, engine::Launch& launch, const Manner& manner) {
  LateQuestions questions(launch);
  start(launch, manner.explains);
  const HeldErrors held(manner.holds_news);
  EventOutput output(engine, launch.plan(), launch.asking(), manner.explains);
  while (true) {
    const std::optional<plan::Event> event = launch.next_event(questions.input());
    questions.take_answer_if_any();
    if (!event || (manner.watch && manner.watch(*event))) continue;
    std::visit(
        [&]<typename What>(const What& what) {
          if constexpr (std::is_convertible_v<What, LateQuestions::Question>) {
            questions.add(what);
          } else {
            output.say(what);
          }
        },
        *event);
    if (const auto* ended = std::get_if<plan::CommandEnded>(&*event)) return ended->wait_status;
  }
}

}  // namespace

std::optional<int> carry_out(const engine::Engine& engine, engine::Launch& launch,
                             const Manner& manner) {
  launch.present_checkpoints_with(present_checkpoint);
  launch.answer_with_checkpoint();
  if (!gets_permission(engine, launch)) return std::nullopt;
  if (launch.verdict().is_unconfined) return launch.run_outside();
  if (!engine.context().workspace_is_writable)
    notify(
        "this folder is too wide to be a workspace by default, so it is read-only; see "
        "--workspace");
  ask_about_paths(launch);
  const int status = run_to_its_end(engine, launch, manner);
  if (const std::string kept = status == 0 ? "" : engine::command_kept_in(engine, launch.text());
      !kept.empty())
    notify(format_text(
        "`{}` ran in the sandbox; it runs unconfined only as a whole command, with no pipe, "
        "redirection or variable",
        kept));
  if (!launch.session_log_fault().empty())
    notify("this session's log cannot be written: " + launch.session_log_fault());
  launch.leave_rest_to_background();
  return status;
}

int exit_code_after(std::optional<int> wait_status) {
  if (!wait_status) return exec::exit_refused;
  // A shell stops its own loop only if its child died of the interrupt.
  if (WIFSIGNALED(*wait_status) && WTERMSIG(*wait_status) == SIGINT) raise(SIGINT);
  return host::exit_code_of(*wait_status);
}

}  // namespace vaultc::cli
