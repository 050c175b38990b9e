#pragma once

// A command that is our own child, as on macOS and in a session.
//
// A lone command stays in our process group, so the terminal and the shell reach it by themselves.
// One in a session gets a group of its own: what it leaves running must outlast a caller that
// clears up our group, and must not be able to signal that caller. We then do for it what a shell
// does for a job.

#include <sys/types.h>

#include <cstdint>
#include <optional>

#include "base/descriptor.hpp"
#include "exec/common/signals.hpp"

namespace vaultc::exec {

enum class Group : std::uint8_t { ours, its_own };

class ChildCommand {
 public:
  explicit ChildCommand(Group group);
  ChildCommand(const ChildCommand&) = delete;

  // In the forked process, before it is confined.
  void enter_group() const;
  void adopt(pid_t child) { id_ = group_id_ = child; }

  // Its `wait` status, once.
  std::optional<int> take_ending();
  void pass_on(Signal signal);
  // Meanwhile, a command that uses the terminal stops.
  void take_terminal();
  void return_terminal();
  // Whether it ended because someone told `run` to, so that what it started should end too.
  bool was_cut_short() const { return was_cut_short_; }
  void continue_if_stopped() const {
    if (id_ != 0) kill(id_, SIGCONT);
  }
  // Kills it and waits; `take_ending` then gives its status.
  void end();
  void abandon() { id_ = 0; }

  pid_t group_id() const { return group_id_; }

 private:
  bool holds_terminal(pid_t group) const;
  void note_ending(int status);
  void follow_stop(int signal);
  void resume();

  Group group_;
  Descriptor terminal_;
  bool wants_terminal_ = false;
  bool is_terminal_taken_ = false;
  pid_t id_ = 0;  // 0 once it has ended
  pid_t group_id_ = 0;
  std::optional<int> ending_;
  int last_signal_ = 0;
  bool was_told_to_stop_ = false;
  bool was_cut_short_ = false;
};

}  // namespace vaultc::exec
