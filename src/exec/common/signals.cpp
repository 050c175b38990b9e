#include "exec/common/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>

#include "base/text.hpp"

namespace vaultc::exec {
namespace {

constexpr int caught_signals[] = {SIGHUP,  SIGINT,   SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2,
                                  SIGALRM, SIGWINCH, SIGTSTP, SIGCONT, SIGCHLD};

// A handler can be told nothing in another way.
std::atomic<int> arrivals_end = -1;

struct Arrival {
  int number = 0;
  int code = 0;
};

void note_arrival(int number, siginfo_t* details, void*) {
  const int saved = errno;
  const Arrival arrival{.number = number, .code = details->si_code};
  [[maybe_unused]] const ssize_t size = write(arrivals_end, &arrival, sizeof arrival);
  errno = saved;
}

bool came_from_terminal(Arrival arrival) {
  constexpr int typed[] = {SIGINT, SIGQUIT, SIGTSTP, SIGWINCH};
  if (!contains(typed, arrival.number))
    return false;  // a hang-up reaches only the session's leader
#ifdef SI_KERNEL
  return arrival.code == SI_KERNEL;
#else
  return is_in_foreground();  // macOS does not say who sent it
#endif
}

sigset_t only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

}  // namespace

HeldSignals::HeldSignals() : had_terminal_(is_in_foreground()) {
  for (const Descriptor* end : {&arrivals_.read_end, &arrivals_.write_end})
    fcntl(end->get(), F_SETFL, O_NONBLOCK);
  sigemptyset(&held_);
  for (const int signal : caught_signals) sigaddset(&held_, signal);
  sigset_t blocked = held_;
  sigaddset(&blocked, SIGPIPE);
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &blocked, &original_);
}

HeldSignals::~HeldSignals() {
  if (had_terminal_) {
    const Descriptor terminal = open_terminal();
    const pid_t holder = tcgetpgrp(terminal.get());
    if (holder > 0 && holder != getpgrp() && kill(-holder, 0) != 0)
      give_terminal(terminal.get(), getpgrp());
  }

  for (const auto& [signal, action] : original_actions_) sigaction(signal, &action, nullptr);
  // What is still pending was for a command that has ended.
  for (const int signal : caught_signals) forget_pending(signal);
  forget_pending(SIGPIPE);
  pthread_sigmask(SIG_SETMASK, &original_, nullptr);
}

std::vector<int> HeldSignals::originally_blocked() const {
  std::vector<int> signals;
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&original_, signal) == 1) signals.push_back(signal);
  }
  return signals;
}

std::vector<Signal> HeldSignals::catch_them() {
  arrivals_end = arrivals_.write_end.get();
  struct sigaction action {};
  action.sa_sigaction = note_arrival;
  action.sa_flags = SA_SIGINFO;
  action.sa_mask = held_;
  for (const int signal : caught_signals)
    sigaction(signal, &action, &original_actions_.emplace_back(signal, action).second);

  std::vector<pollfd> nothing;
  std::vector<Signal> early = wait(nothing, std::chrono::milliseconds(0));
  for (Signal& signal : early) signal.is_from_terminal = false;  // the command was not there yet
  return early;
}

std::vector<Signal> HeldSignals::wait(std::vector<pollfd>& descriptors,
                                      std::optional<std::chrono::milliseconds> timeout) {
  descriptors.push_back({.fd = arrivals_.read_end.get(), .events = POLLIN});
  pthread_sigmask(SIG_UNBLOCK, &held_, nullptr);
  const int ready = poll(descriptors.data(), static_cast<nfds_t>(descriptors.size()),
                         timeout ? static_cast<int>(timeout->count()) : -1);
  pthread_sigmask(SIG_BLOCK, &held_, nullptr);
  const bool has_arrivals = ready < 0 || descriptors.back().revents != 0;
  descriptors.pop_back();

  std::vector<Signal> signals;
  Arrival arrival;
  while (has_arrivals && read(arrivals_.read_end.get(), &arrival, sizeof arrival) > 0)
    signals.push_back({.number = arrival.number, .is_from_terminal = came_from_terminal(arrival)});
  return signals;
}

Descriptor open_terminal() { return Descriptor(open("/dev/tty", O_RDONLY | O_CLOEXEC)); }

bool is_in_foreground() {
  const Descriptor terminal = open_terminal();
  return terminal && tcgetpgrp(terminal.get()) == getpgrp();
}

void stop_with(int signal, pid_t target) {
  struct sigaction stopping {};
  stopping.sa_handler = SIG_DFL;
  struct sigaction saved_action {};
  sigaction(signal, &stopping, &saved_action);
  kill(target, signal);
  const sigset_t stop = only(signal);
  sigset_t saved_mask;
  pthread_sigmask(SIG_UNBLOCK, &stop, &saved_mask);
  pthread_sigmask(SIG_SETMASK, &saved_mask, nullptr);
  sigaction(signal, &saved_action, nullptr);
}

bool is_asked_to_end() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGTERM) == 1 || sigismember(&pending, SIGINT) == 1;
}

void forget_pending(int signal) {
  sigset_t pending;
  sigpending(&pending);
  const sigset_t wanted = only(signal);
  if (sigismember(&pending, signal) == 1) sigwait(&wanted, &signal);
}

void give_terminal(int terminal, pid_t group) {
  const sigset_t from_background = only(SIGTTOU);
  sigset_t saved;
  pthread_sigmask(SIG_BLOCK, &from_background, &saved);
  tcsetpgrp(terminal, group);
  pthread_sigmask(SIG_SETMASK, &saved, nullptr);
}

}  // namespace vaultc::exec
