#include "supervisor/supervisor.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>

namespace vaultc::supervisor {
namespace {

constexpr std::chrono::milliseconds time_between_looks{200};
// For what was left running in a session, and has made no call since the last look.
constexpr std::chrono::seconds time_between_quiet_looks{5};
// With thousands of guards a look takes long, so they come less often.
constexpr int rest_for_each_unit_of_work = 20;
// A file can go again between our seeing it and guarding it.
constexpr int attempts_to_guard = 3;

enum Source : std::size_t { from_listener, from_sandbox, from_network, from_mounts, from_input };

void await_hang_up(int descriptor) {
  constexpr int patience_in_milliseconds = 250;
  pollfd source{.fd = descriptor};  // a hang-up is reported without asking
  if (descriptor >= 0) poll(&source, 1, patience_in_milliseconds);
}

}  // namespace

Supervisor::Supervisor(const plan::Plan& plan, const recipe::Recipe& recipe, exec::Sandbox& sandbox,
                       Network& network, exec::HeldSignals& signals, StartJudging judging)
    : sandbox_(sandbox),
      network_(network),
      signals_(signals),
      sweep_(plan),
      scratch_(plan, recipe, sandbox),
      limits_(plan.limits, sandbox),
      guards_(recipe.guards) {
  sandbox.start(signals);
  network.begin();
  if (exec::Listener* listener = sandbox.listener()) notices_.emplace(plan, *listener, network);
  if (judging.judge != nullptr && notices_)
    starts_.emplace(judging, plan, recipe, *sandbox.listener());
  for (const exec::Signal signal : signals.catch_them()) {
    if (signal.number != SIGCHLD) sandbox.pass_on(signal);
  }
  next_look_ = Clock::now() + time_between_looks;
  attend_to_command();  // it may have ended already
}

Supervisor::~Supervisor() {
  try {
    if (!has_finished_) finish();
  } catch (const std::exception&) {
    return;  // another error is on its way to the user
  }
}

template <typename Events>
void Supervisor::add(Events events) {
  std::ranges::move(events, std::back_inserter(events_));
}

std::optional<plan::Event> Supervisor::next(int input) {
  while (events_.empty()) {
    if (has_finished_ || (take_turn(input) && events_.empty())) return std::nullopt;
  }
  plan::Event event = std::move(events_.front());
  events_.pop_front();
  return event;
}

bool Supervisor::take_turn(int input) {
  const bool listens = notices_ && !has_hung_up_;
  std::vector<pollfd> sources = {
      {.fd = listens ? sandbox_.listener()->descriptor() : -1, .events = POLLIN},
      {.fd = sandbox_.news(), .events = POLLIN},
      {.fd = network_.news(), .events = POLLIN},
      {.fd = sandbox_.mount_news(), .events = POLLPRI},
      {.fd = exec::can_poll_terminals ? input : -1, .events = POLLIN}};
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(
      std::min(next_look_, limits_.next_look()) - Clock::now());
  bool has_news = false;
  for (const exec::Signal signal :
       signals_.wait(sources, std::max(wait, std::chrono::milliseconds(0)))) {
    has_news = has_news || signal.number == SIGCHLD;
    if (signal.number != SIGCHLD) sandbox_.pass_on(signal);
    // With the command gone, it can only be meant for what that left running.
    if (has_ended_ && signal.number == SIGTERM) must_end_ = true;
  }

  if (sources[from_mounts].revents != 0) guard_again();
  if ((sources[from_listener].revents & POLLIN) != 0) {
    answer_call();
  } else if (sources[from_listener].revents != 0) {
    has_hung_up_ = has_news = true;
  }
  if (sources[from_network].revents != 0) add(network_.take_events());
  const bool is_time = Clock::now() >= next_look_;
  if (is_time) look_at_files();
  if (network_.is_lost()) must_end_ = true;
  end_if(limits_.look());
  if (has_news || is_time || must_end_ || sources[from_sandbox].revents != 0) attend_to_command();
  return input >= 0 && (sources[from_input].revents != 0 || is_time);
}

void Supervisor::answer_call() {
  exec::Listener& listener = *sandbox_.listener();
  std::optional<exec::Call> call = listener.receive();
  if (!call) return;
  if (std::exchange(is_quiet_, false))
    next_look_ = std::min(next_look_, Clock::now() + time_between_looks);
  // What was left running still has the caller's terminal, where the user now types for others.
  if (call->kind == exec::Call::Kind::take_terminal && has_ended_ &&
      getsid(call->thread) == terminal_session_)
    return listener.conclude(*call, EPERM);
  if (starts_ && call->kind == exec::Call::Kind::execute && starts_->answer_call(*call))
    return add(starts_->take_events());
  if (starts_ && call->kind == exec::Call::Kind::connect_to_address)
    call->scope = starts_->scope_of(*call);
  if (scratch_.prepare_for(*call, listener)) return;
  if (std::optional<plan::Event> event = notices_.value().answer(*call))
    events_.push_back(std::move(*event));
}

void Supervisor::answer_start(plan::QuestionId question, std::optional<bool> approved) {
  starts_.value().answer(question, approved);
  // Before the command's end, which may be waiting there already.
  std::ranges::move(starts_->take_events(), std::front_inserter(events_));
}

void Supervisor::attend_to_command() {
  if (must_end_) sandbox_.close();
  std::optional<exec::Ending> ending = sandbox_.take_ending();
  if (ending || (has_ended_ && !sandbox_.has_processes())) end_if(limits_.look_back());
  // The keeper hangs up before it ends the processes; one that is killed, up to a moment after.
  const bool was_killed = ending && WIFSIGNALED(ending->wait_status);
  if (was_killed && WTERMSIG(ending->wait_status) == SIGKILL) await_hang_up(network_.news());
  if (was_killed) add(network_.take_events());
  const bool lost_its_session = was_killed && network_.is_lost();
  if (ending) scratch_.retire_written_layers(notices_.has_value());
  has_ended_ = has_ended_ || ending.has_value();
  if (has_ended_ && !sandbox_.has_processes()) {
    finish();
  } else if (ending) {
    look_at_files();
    add(sweep_.nested_repositories());
    network_.catch_up();
    add(network_.take_events());
  }
  if (ending)
    events_.emplace_back(plan::CommandEnded{.wait_status = limits_.outcome(ending->wait_status),
                                            .ended_with_it = std::move(ending->ended_with_it),
                                            .lost_its_session = lost_its_session});
}

void Supervisor::end_if(std::optional<plan::LimitReached> reached) {
  if (!reached) return;
  events_.emplace_back(std::move(*reached));
  must_end_ = true;
  sandbox_.close();
}

void Supervisor::look_at_files() {
  const Clock::time_point began = Clock::now();
  Swept swept = sweep_.look(notices_ ? &notices_->suspicion() : nullptr);
  add(std::move(swept.news));
  std::ranges::move(swept.new_guards, std::back_inserter(guards_));
  guard_again();
  const Clock::duration work = Clock::now() - began;
  const bool can_rest = std::exchange(is_quiet_, true) && has_ended_ && notices_;
  const Clock::duration rest = can_rest ? time_between_quiet_looks : time_between_looks;
  next_look_ = Clock::now() + std::max(rest, work * rest_for_each_unit_of_work);
}

void Supervisor::guard_again() {
  for (const recipe::Guard& guard : guards_) {
    for (int attempt = 0; !must_end_ && sandbox_.is_unguarded(guard.path); ++attempt) {
      if (attempt < attempts_to_guard) {
        sandbox_.guard(guard.path, guard.hides_it);
        continue;
      }
      must_end_ = true;
      events_.emplace_back(
          plan::FileNews{.what = plan::FileNews::What::guard_lost, .path = guard.path});
    }
  }
}

// Only once no process is left can nothing change any more.
void Supervisor::finish() {
  has_finished_ = true;
  sandbox_.close();
  add(sweep_.look(notices_ ? &notices_->suspicion() : nullptr).news);
  add(sweep_.nested_repositories());
  network_.finish();
  add(network_.take_events());
}

void Supervisor::abandon() {
  has_finished_ = true;
  sandbox_.abandon();
}

}  // namespace vaultc::supervisor
