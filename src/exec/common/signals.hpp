#pragma once

// vaultc stands between the shell and the command, and must not be felt there. The terminal
// signals the whole process group, the command included; a signal sent to vaultc is passed on.

#include <sys/types.h>

#include <csignal>

#include "base/descriptor.hpp"

namespace vaultc::exec {

// Blocks, for its life, the signals that are meant for the command, and SIGCHLD and SIGPIPE.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  // Also takes the terminal back, if the command left it to a group of its own.
  ~HeldSignals();

  const sigset_t& held() const { return held_; }
  const sigset_t& original() const { return original_; }

  // If `signal` means that the user suspended the command, stops this process too, so that the
  // shell sees it, and gives true on `fg`.
  bool stop_like_command(int signal) const;

 private:
  sigset_t held_{};
  sigset_t original_{};
  Descriptor terminal_;
  bool had_terminal_ = false;
};

bool is_for_command(int signal);

}  // namespace vaultc::exec
