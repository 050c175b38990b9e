#include "exec/common/signals.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/text.hpp"

namespace vaultc::exec {
namespace {

constexpr int passed_on[] = {SIGHUP,  SIGINT,  SIGQUIT,  SIGTERM, SIGUSR1,
                             SIGUSR2, SIGALRM, SIGWINCH, SIGTSTP};

void set_blocked(int how, int signal) {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, signal);
  pthread_sigmask(how, &one, nullptr);
}

}  // namespace

HeldSignals::HeldSignals() : terminal_(open("/dev/tty", O_RDONLY | O_CLOEXEC)) {
  had_terminal_ = terminal_ && tcgetpgrp(terminal_.get()) == getpgrp();
  sigemptyset(&held_);
  for (const int signal : passed_on) sigaddset(&held_, signal);
  sigaddset(&held_, SIGCHLD);
  sigaddset(&held_, SIGPIPE);
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &held_, &original_);
}

HeldSignals::~HeldSignals() {
  const pid_t holder = had_terminal_ ? tcgetpgrp(terminal_.get()) : -1;
  if (holder > 0 && holder != getpgrp() && kill(-holder, 0) != 0) {
    set_blocked(SIG_BLOCK, SIGTTOU);
    tcsetpgrp(terminal_.get(), getpgrp());
  }
  // What is still pending was for a command that has ended.
  sigset_t pending;
  sigpending(&pending);
  for (int signal = 1; signal < NSIG; ++signal) {
    if (sigismember(&held_, signal) == 1 && sigismember(&pending, signal) == 1)
      std::signal(signal, std::signal(signal, SIG_IGN));
  }
  pthread_sigmask(SIG_SETMASK, &original_, nullptr);
}

bool is_for_command(int signal) { return contains(passed_on, signal); }

bool HeldSignals::stop_like_command(int signal) const {
  // Full-screen programs catch Ctrl-Z, tidy the screen, and then send themselves SIGSTOP.
  const bool is_in_foreground = terminal_ && tcgetpgrp(terminal_.get()) == getpgrp();
  if (signal != SIGTSTP && !(signal == SIGSTOP && is_in_foreground)) return false;
  raise(SIGTSTP);
  set_blocked(SIG_UNBLOCK, SIGTSTP);
  set_blocked(SIG_BLOCK, SIGTSTP);
  return true;
}

}  // namespace vaultc::exec
