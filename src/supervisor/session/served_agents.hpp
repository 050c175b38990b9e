#pragma once

// The agents' processes that a session serves. There are several if a conversation is resumed while
// its first agent still runs.

#include <poll.h>
#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::supervisor {

class ServedAgents {
 public:
  // One that has gone already is taken for a short-lived go-between, and ignored.
  void add(pid_t process);
  // What polls readable when one exits.
  void add_sources(std::vector<pollfd>& sources) const;
  // Set if one of them can only be looked at from time to time.
  std::optional<std::chrono::milliseconds> time_to_next_look() const;
  // False if there never was one.
  bool have_all_exited();

 private:
  std::map<pid_t, Descriptor> watches_;
  bool has_had_one_ = false;
};

}  // namespace vaultc::supervisor
