#include "supervisor/limit_watch.hpp"

#include <algorithm>
#include <csignal>
#include <ctime>
#include <limits>

namespace vaultc::supervisor {
namespace {

using access::Resource;

constexpr std::chrono::milliseconds shortest_time_between_samples{50};
constexpr std::chrono::milliseconds longest_time_between_samples{500};
// So that sampling takes about a hundredth of one processor.
constexpr int rest_for_each_unit_of_sampling = 100;
// As with timeout(1).
constexpr int exit_out_of_time = 124;
constexpr int bits_below_exit_code = 8;

std::chrono::nanoseconds own_processor_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

LimitWatch::LimitWatch(const access::Limits& limits, exec::Sandbox& sandbox)
    : sandbox_(sandbox),
      memory_(limits.smallest(Resource::memory)),
      processes_(limits.smallest(Resource::processes)),
      seconds_(limits.smallest(Resource::seconds)) {
  const Clock::time_point now = Clock::now();
  if (seconds_) deadline_ = now + std::chrono::seconds(seconds_->most);
  if (memory_ || processes_) next_sample_ = now + shortest_time_between_samples;
}

LimitWatch::Clock::time_point LimitWatch::next_look() const {
  return exhausted_ ? Clock::time_point::max() : std::min(deadline_, next_sample_);
}

std::optional<plan::LimitReached> LimitWatch::look() {
  if (next_look() == Clock::time_point::max() || Clock::now() < next_look()) return std::nullopt;
  if (seconds_ && Clock::now() >= deadline_) return settle(plan::LimitReached{.bound = *seconds_});

  const std::chrono::nanoseconds began = own_processor_time();
  std::optional<plan::LimitReached> reached = ask_kernel();
  if (!reached) reached = sample();
  next_sample_ = Clock::now() + std::clamp<std::chrono::nanoseconds>(
                                    (own_processor_time() - began) * rest_for_each_unit_of_sampling,
                                    shortest_time_between_samples, longest_time_between_samples);
  return settle(std::move(reached));
}

std::optional<plan::LimitReached> LimitWatch::look_back() {
  return exhausted_ ? std::nullopt : settle(ask_kernel());
}

std::optional<plan::LimitReached> LimitWatch::ask_kernel() const {
  for (const std::optional<access::Bound>& bound : {memory_, processes_}) {
    if (bound && sandbox_.has_met_limit(bound->resource))
      return plan::LimitReached{.bound = *bound};
  }
  return std::nullopt;
}

std::optional<plan::LimitReached> LimitWatch::sample() {
  const recipe::Abilities abilities = sandbox_.abilities();
  const auto memory = abilities.memory_cgroup ? std::nullopt : memory_;
  const auto processes = abilities.process_cgroup ? std::nullopt : processes_;
  if (!memory && !processes) return std::nullopt;
  const exec::Usage usage =
      sandbox_.usage(memory ? memory->most : std::numeric_limits<std::uint64_t>::max());
  if (processes && usage.processes > processes->most)
    return plan::LimitReached{.bound = *processes, .seen = usage.processes};
  if (memory && usage.memory > memory->most)
    return plan::LimitReached{.bound = *memory, .seen = usage.memory};
  return std::nullopt;
}

std::optional<plan::LimitReached> LimitWatch::settle(std::optional<plan::LimitReached> reached) {
  if (reached) exhausted_ = reached->bound.resource;
  return reached;
}

int LimitWatch::outcome(int wait_status) const {
  if (!exhausted_) return wait_status;
  return exhausted_ == Resource::seconds ? exit_out_of_time << bits_below_exit_code : SIGKILL;
}

}  // namespace vaultc::supervisor
