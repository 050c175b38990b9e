#pragma once

// Whether a protected file that has just appeared may be the command's doing.
//
// The listener refuses to make a protected name, but a command can show it one path and the kernel
// another. Such a call leaves a trace: what it claimed to make is not there afterwards. So each
// call that makes a name is held against its outcome. While all of them did as they said, a new
// protected file came from outside, and is the user's.

#include <cstdint>
#include <string>
#include <vector>

#include "exec/common/listener.hpp"
#include "supervisor/deeds.hpp"

namespace vaultc::supervisor {

enum class Blame : std::uint8_t {
  none,      // the command has made no name at all
  unlikely,  // its recent calls are all accounted for
  likely,
};

class Suspicion {
 public:
  explicit Suspicion(const exec::Listener& listener) : listener_(listener) {}

  // Before each answer, since the call could remove the evidence of an earlier one.
  void settle_before(const exec::Call& call);
  // A call that can make a name is let through, and should put a new file at `target`.
  void expect_new_file(const exec::Call& call, const exec::Found& target);
  // The same for a rename over a file, which may rightly fail: `mv` first asks not to replace it.
  void expect_replacement(const exec::Call& call, const exec::Found& target);
  // The same for one that should leave every name as it is, so that nothing can confirm it.
  void expect_no_change(const exec::Call& call);
  // One that may carry protected names with it.
  void doubt() { has_recent_doubt_ = has_new_doubt_ = has_made_names_ = true; }
  void note_attempt_on_protected_name() { has_attempted_ = true; }

  // For what has appeared since the last `begin_round`.
  Blame blame();
  void begin_round();

  Deeds& deeds() { return deeds_; }

 private:
  struct Expectation {
    pid_t thread = 0;
    std::string path;  // empty if nothing can confirm it
    std::uint64_t old_inode = 0;
    bool is_from_last_round = false;
  };

  bool could_race(const exec::Call& call) const;
  void drop_fulfilled();

  const exec::Listener& listener_;
  std::vector<Expectation> open_;  // at most one for each thread
  Deeds deeds_;
  bool has_made_names_ = false;
  bool has_attempted_ = false;
  bool has_recent_doubt_ = false;
  // It outlasts its round, since the kernel may act on the call only after the sweep has looked.
  bool has_new_doubt_ = false;
};

}  // namespace vaultc::supervisor
