#pragma once

// Holds a command to its limits: by the clock, by the kernel's counters where a cgroup holds a
// limit, and otherwise by sampling.

#include <chrono>
#include <optional>

#include "exec/common/sandbox.hpp"
#include "plan/events.hpp"

namespace vaultc::supervisor {

class LimitWatch {
 public:
  using Clock = std::chrono::steady_clock;

  // The time counts from now. The sandbox must outlive this.
  LimitWatch(const access::Limits& limits, exec::Sandbox& sandbox);

  // When `look` next has work to do.
  Clock::time_point next_look() const;
  // These two give at most one event between them; the caller then ends the command.
  std::optional<plan::LimitReached> look();
  // For a command that has just ended, perhaps because of what the kernel did.
  std::optional<plan::LimitReached> look_back();

  // The command's `wait` status, or else what it is for a command that met a limit.
  int outcome(int wait_status) const;

 private:
  std::optional<plan::LimitReached> ask_kernel() const;
  std::optional<plan::LimitReached> sample();
  std::optional<plan::LimitReached> settle(std::optional<plan::LimitReached> reached);

  exec::Sandbox& sandbox_;
  std::optional<access::Bound> memory_;
  std::optional<access::Bound> processes_;
  std::optional<access::Bound> seconds_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point next_sample_ = Clock::time_point::max();
  std::optional<access::Resource> exhausted_;
};

}  // namespace vaultc::supervisor
