#pragma once

// vaultc stands between the shell and the command, and must not be felt there: a signal that is
// sent to vaultc is passed on, and when the command is suspended, so is vaultc.

#include <poll.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <span>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::exec {

struct Signal {
  int number = 0;
  bool is_from_terminal = false;  // so the rest of our process group has had it too
};

// Holds back, for its life, the signals that are meant for the command, and SIGCHLD and SIGPIPE.
// Signals belong to a process, so it can have only one of these at a time.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  // Also takes the terminal back, if the command left it to a group of its own.
  ~HeldSignals();

  // Those that were blocked before, which is how the command should start.
  std::vector<int> originally_blocked() const;

  // From now on `wait` gives them. A process that is started later does not inherit which signals
  // were ignored, so this comes after the command has started. Gives those that came until now.
  std::vector<Signal> catch_them();
  // `poll`, which a signal also ends. With no timeout it waits for ever.
  std::vector<Signal> wait(std::vector<pollfd>& descriptors,
                           std::optional<std::chrono::milliseconds> timeout);

 private:
  sigset_t held_{};
  sigset_t original_{};
  Pipe arrivals_ = make_pipe();
  std::vector<std::pair<int, struct sigaction>> original_actions_;
  bool had_terminal_ = false;
};

#ifdef __APPLE__
inline constexpr bool can_poll_terminals = false;
#else
inline constexpr bool can_poll_terminals = true;
#endif

// Invalid if this process has none.
Descriptor open_terminal();

// Whether our process group is in the foreground of our terminal.
bool is_in_foreground();

// Stops `target`, which is this process or its group, with the default action of `signal`, and
// returns when it is continued.
void stop_with(int signal, pid_t target);

// Drops a blocked signal that is waiting for this process.
void forget_pending(int signal);

// Whether a command that `signal` stopped was suspended by the user, and did not just stop itself
// to stop its supervisor. Full-screen programs catch Ctrl-Z, tidy the screen, and then stop
// themselves.
constexpr bool is_suspension(int signal, bool was_in_foreground, bool was_told_to_stop) {
  return (signal == SIGTSTP || signal == SIGSTOP) && (was_in_foreground || was_told_to_stop);
}

// Whether a held signal is waiting that asks this process to end.
bool is_asked_to_end();

// Makes `group` the terminal's foreground, also from the background.
void give_terminal(int terminal, pid_t group);

}  // namespace vaultc::exec
