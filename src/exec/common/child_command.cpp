#include "exec/common/child_command.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "base/diagnostic.hpp"
#include "exec/common/child.hpp"

namespace vaultc::exec {

ChildCommand::ChildCommand(Group group) : group_(group) {
  if (group == Group::ours) return;
  terminal_ = open_terminal();
  // In a pipeline, or under an agent, the terminal is another's until the command asks for it.
  wants_terminal_ = holds_terminal(getpgrp()) && tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                    tcgetpgrp(STDOUT_FILENO) == getpgrp();
}

bool ChildCommand::holds_terminal(pid_t group) const {
  return terminal_ && tcgetpgrp(terminal_.get()) == group;
}

void ChildCommand::enter_group() const {
  if (group_ == Group::ours) return;
  if (setpgid(0, 0) != 0) throw_system_error("make a process group");
  if (wants_terminal_) give_terminal(terminal_.get(), getpid());
}

std::optional<int> ChildCommand::take_ending() {
  int status = 0;
  while (id_ != 0 && waitpid(id_, &status, WNOHANG | WUNTRACED) == id_) {
    if (WIFSTOPPED(status)) {
      follow_stop(WSTOPSIG(status));
    } else {
      note_ending(status);
    }
  }
  return std::exchange(ending_, std::nullopt);
}

void ChildCommand::note_ending(int status) {
  id_ = 0;
  ending_ = status;
  if (WIFSIGNALED(status) && WTERMSIG(status) == last_signal_) was_cut_short_ = true;
  if (holds_terminal(group_id_)) give_terminal(terminal_.get(), getpgrp());
  terminal_.reset();
}

void ChildCommand::follow_stop(int signal) {
  const bool was_told = std::exchange(was_told_to_stop_, false);
  if (group_ == Group::ours) {
    if (!is_suspension(signal, is_in_foreground(), was_told)) return;
    stop_with(SIGTSTP, getpid());
    kill(id_, SIGCONT);
    return;
  }
  if (signal == SIGTTIN || signal == SIGTTOU) {
    wants_terminal_ = true;
    if (is_terminal_taken_ || !terminal_) return;
    // In the background we stop as the command did, and go on at `fg`.
    return holds_terminal(getpgrp()) ? resume() : stop_with(signal, getpid());
  }
  const bool had_terminal = holds_terminal(group_id_);
  if (!is_suspension(signal, had_terminal, was_told)) return;
  if (had_terminal) give_terminal(terminal_.get(), getpgrp());
  // Ctrl-Z reached only the command's group, and is meant for all of the shell's job.
  stop_with(SIGTSTP, had_terminal ? -getpgrp() : getpid());
  resume();
}

void ChildCommand::resume() {
  // The SIGCONT that woke us is dealt with here; a second could undo the command's next stop.
  forget_pending(SIGCONT);
  if (wants_terminal_ && !is_terminal_taken_ && holds_terminal(getpgrp()))
    give_terminal(terminal_.get(), group_id_);
  kill(-group_id_, SIGCONT);
}

void ChildCommand::pass_on(Signal signal) {
  if (id_ == 0) return;
  was_told_to_stop_ |= signal.number == SIGTSTP;
  if (group_ == Group::ours) {
    if (!signal.is_from_terminal && signal.number != SIGCONT) kill(id_, signal.number);
    return;
  }
  if (signal.number == SIGCONT) return resume();
  last_signal_ = signal.number;
  if (signal.number == SIGTERM || signal.number == SIGHUP) was_cut_short_ = true;
  kill(signal.is_from_terminal ? -group_id_ : id_, signal.number);
}

void ChildCommand::take_terminal() {
  is_terminal_taken_ = true;
  if (holds_terminal(group_id_)) give_terminal(terminal_.get(), getpgrp());
}

void ChildCommand::return_terminal() {
  is_terminal_taken_ = false;
  if (wants_terminal_ && id_ != 0) resume();
}

void ChildCommand::end() {
  if (id_ == 0) return;
  kill(id_, SIGKILL);
  note_ending(wait_for(id_));
}

}  // namespace vaultc::exec
