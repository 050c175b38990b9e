#pragma once

// The one loop beside a running command. It owns the signals, the timer and the system-call
// notices, and turns what happens into events, which its caller takes one at a time.

#include <unistd.h>

#include <chrono>
#include <deque>
#include <optional>
#include <vector>

#include "exec/common/sandbox.hpp"
#include "plan/events.hpp"
#include "supervisor/limit_watch.hpp"
#include "supervisor/network.hpp"
#include "supervisor/notices.hpp"
#include "supervisor/scratch.hpp"
#include "supervisor/starts.hpp"
#include "supervisor/sweep.hpp"

namespace vaultc::supervisor {

class Supervisor {
 public:
  // Starts the command in a sandbox that has been created. Each argument must outlive this.
  Supervisor(const plan::Plan& plan, const recipe::Recipe& recipe, exec::Sandbox& sandbox,
             Network& network, exec::HeldSignals& signals, StartJudging judging = {});
  Supervisor(const Supervisor&) = delete;
  // Ends the command, if it is not over, and sweeps after it.
  ~Supervisor();

  // Waits for the next event. `CommandEnded` comes after all that the command itself caused; in a
  // session, what it left running may cause more. Gives nothing when `input` may have something to
  // read, and when it is over.
  std::optional<plan::Event> next(int input = -1);
  // For a `ProgramQuestion`. With no answer there was nobody to ask.
  void answer_start(plan::QuestionId question, std::optional<bool> approved);
  // No process is left, and every event has been taken.
  bool is_over() const { return has_finished_ && events_.empty(); }
  // Leaves the rest to a forked copy of this object.
  void abandon();

 private:
  using Clock = std::chrono::steady_clock;

  // True if `input` may have something to read.
  bool take_turn(int input);
  void answer_call();
  void attend_to_command();
  void end_if(std::optional<plan::LimitReached> reached);
  void look_at_files();
  void guard_again();
  void finish();
  template <typename Events>
  void add(Events events);

  exec::Sandbox& sandbox_;
  Network& network_;
  exec::HeldSignals& signals_;
  Sweep sweep_;
  ScratchFolders scratch_;
  LimitWatch limits_;
  std::vector<recipe::Guard> guards_;
  std::optional<Notices> notices_;
  std::optional<Starts> starts_;

  std::deque<plan::Event> events_;
  Clock::time_point next_look_;
  pid_t terminal_session_ = getsid(0);
  bool is_quiet_ = false;  // no call since the last look
  bool must_end_ = false;
  bool has_hung_up_ = false;  // the listener
  bool has_ended_ = false;    // the command itself
  bool has_finished_ = false;
};

}  // namespace vaultc::supervisor
