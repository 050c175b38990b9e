#include "engine/launch/launch.hpp"

#include <unistd.h>

#include "base/text.hpp"
#include "engine/judging/supervision.hpp"
#include "engine/launch/git_hidden_files.hpp"
#include "engine/launch/git_policy_files.hpp"
#include "engine/launch/shell_command.hpp"
#include "engine/launch/unconfined_run.hpp"
#include "engine/log/launch_events.hpp"
#include "engine/session/session_files.hpp"
#include "engine/session/sessions.hpp"
#include "engine/undo/undoable.hpp"
#include "exec/common/child.hpp"

namespace vaultc::engine {
namespace {

recipe::Wishes wishes_for(const LaunchRequest& request, const judge::Verdict& verdict) {
  recipe::Wishes wishes{
      .notices = request.watches_reading ? seccomp::Notices::everything : seccomp::Notices::changes,
      // Even `git status` runs the monitor that a repository's config names.
      .git_settings = {{"core.fsmonitor", "false"}}};
  // Anyone who can add files to the project can write such a repository's config.
  if (verdict.enters_bare_repository)
    wishes.git_settings.emplace_back("safe.bareRepository", "explicit");
  if (request.agent_setting) {
    wishes.variables = request.agent_setting->variables;
    wishes.shown_files = request.agent_setting->shown_files;
  }
  return wishes;
}

const std::vector<std::string>& judged_words(const LaunchRequest& request) {
  return request.agent_setting ? request.agent_setting->judged_as : request.command;
}

}  // namespace

Launch::Launch(const Engine& engine, LaunchRequest request)
    : engine_(engine),
      request_(std::move(request)),
      text_(request_.script.value_or(shell_join(judged_words(request_)))),
      audit_(engine, engine.options().is_learning ? "learn" : "run", text_,
             request_.agent_setting ? engine.options().session : request_.session),
      verdict_(request_.script ? engine.judge().script(*request_.script, request_.withheld)
                               : engine.judge().command(judged_words(request_), request_.withheld)),
      compiled_{.command = request_.command,
                .conditions = verdict_.conditions,
                .host_scopes = verdict_.terms.host_scopes,
                .published_ports = request_.published_ports,
                .replaceable_files = files_that_git_may_replace(engine, verdict_)},
      is_permitted_(verdict_.decision == access::Decision::allow) {
  compiled_.is_learning = engine.options().is_learning;
  if (request_.script) compiled_.command = shell_command(request_.prelude, *request_.script);
  audit_.record(decided_by(verdict_));

  const bool is_answered =
      request_.consent == Consent::approved ||
      (request_.consent == Consent::yes && !verdict_.possibly_forbidden && !verdict_.is_unconfined);
  if (!needs_a_person() || !is_answered) return;
  audit_.record(Answered{.answer = request_.consent == Consent::yes ? Approval::yes_flag
                                   : request_.is_from_hook          ? Approval::in_agent
                                                                    : Approval::approved_flag,
                         .is_unconfined = verdict_.is_unconfined});
  is_permitted_ = true;
}

void Launch::answer_with_checkpoint() {
  const bool answers = engine::answer_with_checkpoint(
      engine_, checkpointer_, verdict_, request_.script, compiled_, request_.withheld);
  if (!answers || !needs_a_person()) return;
  audit_.record(Answered{.answer = Approval::checkpoint});
  is_permitted_ = true;
}

Asking Launch::asking() const {
  return request_.is_from_hook || request_.agent_setting ? Asking::never : Asking::on_terminal;
}

bool Launch::needs_a_person() const {
  return verdict_.decision == access::Decision::prompt && !is_permitted_;
}

CommandQuestion Launch::command_question() const {
  return {.text = text_,
          .plan = make_plan(engine_.policy(), engine_.context(), compiled_),
          .lasting =
              verdict_.is_unconfined ? LastingRules{} : lasting_rules(engine_, request_.command)};
}

void Launch::answer_command(Approval answer) {
  audit_.record(Answered{.answer = answer, .is_unconfined = verdict_.is_unconfined});
  const bool agrees = answer == Approval::once || answer == Approval::always;
  is_permitted_ = needs_a_person() && agrees;
}

std::vector<access::RuleRef> Launch::path_questions() const {
  return compile::path_questions(engine_.policy(), verdict_.conditions);
}

void Launch::answer_path(const access::RuleRef& rule, bool approved) {
  audit_.record(Answered{.answer = approved ? Approval::once : Approval::no, .rule = rule});
  if (approved) compiled_.approved_paths.insert(rule->summary);
}

int Launch::run_outside() {
  if (!is_permitted_ || !verdict_.is_unconfined)
    throw Error(ErrorCode::internal, "a command that may not leave the sandbox was about to");
  checkpointer_.prepare(request_.wants_checkpoint);
  return run_unconfined(engine_, make_plan(engine_.policy(), engine_.context(), compiled_), audit_);
}

supervisor::StartJudging Launch::start_judging() {
  const judge::StartTerms& terms = verdict_.terms;
  const bool has_work =
      judge::restricts_starts(engine_.policy(), terms) || !terms.host_scopes.empty();
  // A verdict that counts on it has been given only because it can be done.
  if (!has_work || !(verdict_.counts_on_supervision ||
                     supervision_for(engine_.policy(), request_.withheld).sees_starts))
    return {};
  return {.judge = &start_judge_.emplace(engine_.policy(), engine_.context().home, terms),
          .begins_with_our_shell = request_.script.has_value(),
          .explains_refusals = request_.watches_reading};
}

Prepared Launch::prepare(plan::Graded graded) {
  if (!is_permitted_) throw Error(ErrorCode::internal, "a command that may not run was about to");
  if (!execution_) {
    checkpointer_.prepare(request_.wants_checkpoint);
    std::optional<supervisor::SessionName> session;
    if (request_.session) session = session_name(*request_.session, engine_.project());
    execution_.emplace(Work{.policy = engine_.policy(),
                            .context = engine_.context(),
                            .launch = compiled_,
                            .withheld = request_.withheld,
                            .session = std::move(session),
                            .text = text_,
                            .agent_process = request_.agent_process,
                            .starts = start_judging()});
  }
  Prepared prepared = execution_->prepare(graded);
  if (prepared.starts_session) checkpointer_.take_for_new_session(request_.session.value());
  return prepared;
}

bool Launch::start() {
  const std::optional<ServedAgent>& served = engine_.options().served_agent;
  if (!request_.copied_files.empty())
    copy_into_session(entrance(), request_.copied_files, served ? served->temporary_folder : -1);
  recipe::Wishes wishes = wishes_for(request_, verdict_);
  if (plan().platform == plan::Platform::gnu_linux) {
    const bool with_protected =
        request_.is_from_hook && std::ranges::any_of(verdict_.commands, takes_every_new_file);
    make_git_ignore_hidden_files(plan(), engine_.context(), with_protected, wishes);
    if (std::ranges::any_of(verdict_.commands, may_stage_everything))
      early_news_ = hidden_tracked_files(plan(), engine_.context());
  }
  return execution_.value().start(wishes);
}

std::optional<plan::Event> Launch::next_event(int input) {
  if (!early_news_.empty()) {
    plan::FileNews news = std::move(early_news_.back());
    early_news_.pop_back();
    return news;
  }
  std::optional<plan::Event> event;
  do {
    event = execution_.value().supervisor().next(input);
  } while (event && answers_by_itself(*event));
  const auto* question = event ? std::get_if<plan::HostQuestion>(&*event) : nullptr;
  if (question != nullptr && question->request.empty() &&
      contains(request_.approved_hosts, question->subject)) {
    answer_host(*question, true);
    return next_event(input);
  }
  if (event) record_event(audit_, *event, plan(), engine_.options().environment);
  return event;
}

void Launch::answer_host(const plan::HostQuestion& question, std::optional<bool> approved) {
  if (approved)
    audit_.record(Answered{.answer = *approved ? Approval::once : Approval::no,
                           .host = plan::request_text(question.subject, question.request)});
  execution_.value().network().answer(question.id, approved.value_or(false));
}

// Had the text shown this command, `--yes` would have answered for it.
bool Launch::answers_by_itself(const plan::Event& event) {
  const auto* question = std::get_if<plan::ProgramQuestion>(&event);
  if (question == nullptr) return false;
  const bool is_undoable =
      question->is_undoable &&
      checkpointer_.answer(plan(), execution_.value().sandbox().abilities().mounts);
  if (!is_undoable && (request_.consent != Consent::yes || !question->is_scripts_own ||
                       question->rule->decision != access::Decision::prompt))
    return false;
  audit_.record(Answered{.answer = is_undoable ? Approval::checkpoint : Approval::yes_flag,
                         .rule = question->rule,
                         .program = question->command});
  execution_.value().supervisor().answer_start(question->id, true);
  return true;
}

void Launch::answer_start(const plan::ProgramQuestion& question, std::optional<bool> approved) {
  if (approved)
    audit_.record(Answered{.answer = *approved ? Approval::once : Approval::no,
                           .rule = question.rule,
                           .program = question.command});
  execution_.value().supervisor().answer_start(question.id, approved);
}

void Launch::leave_rest_to_background() {
  supervisor::Supervisor& supervisor = execution_.value().supervisor();
  if (supervisor.is_over()) return;
  // We must not end before it has left our process group, which our caller may then clear up.
  Pipe departure = make_pipe();
  exec::start_child("keep the command's processes running", [&] {
    exec::leave_the_caller();
    departure.write_end.reset();
    while (const std::optional<plan::Event> event = next_event()) {
      if (const auto* question = std::get_if<plan::HostQuestion>(&*event))
        answer_host(*question, std::nullopt);
      if (const auto* question = std::get_if<plan::ProgramQuestion>(&*event))
        answer_start(*question, std::nullopt);
    }
  });
  departure.write_end.reset();
  read_all(departure.read_end.get(), 0);
  execution_.value().abandon();
}

}  // namespace vaultc::engine
