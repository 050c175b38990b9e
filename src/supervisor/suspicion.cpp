#include "supervisor/suspicion.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace vaultc::supervisor {
namespace {

// Each open one costs a look at the disk for every call.
constexpr std::size_t most_open_expectations = 32;
// How long a call that was let through gets to finish.
constexpr int patience_in_milliseconds = 50;

}  // namespace

void Suspicion::drop_fulfilled() {
  std::erase_if(open_, [&](const Expectation& expected) {
    if (expected.path.empty()) return false;
    const host::FileStatus now = listener_.status(expected.path);
    return now.kind != FileKind::missing && now.inode != expected.old_inode;
  });
}

void Suspicion::settle_before(const exec::Call& call) {
  drop_fulfilled();
  const bool are_too_many = open_.size() > most_open_expectations;
  const auto is_over = [&](const Expectation& expected) {
    return are_too_many || expected.thread == call.thread;
  };
  if (std::erase_if(open_, is_over) > 0) doubt();
}

void Suspicion::expect_new_file(const exec::Call& call, const exec::Found& target) {
  has_made_names_ = true;
  // One outcome cannot confirm two calls.
  const bool is_expected_already =
      std::ranges::find(open_, target.path, &Expectation::path) != open_.end();
  if (is_expected_already) return expect_no_change(call);
  open_.push_back({.thread = call.thread, .path = target.path, .old_inode = target.status.inode});
}

// A race needs another task in the same memory, or else so many tries that one has been seen.
bool Suspicion::could_race(const exec::Call& call) const {
  return has_attempted_ || listener_.is_being_raced(call);
}

void Suspicion::expect_replacement(const exec::Call& call, const exec::Found& target) {
  has_made_names_ = true;
  if (could_race(call)) expect_new_file(call, target);
}

void Suspicion::expect_no_change(const exec::Call& call) {
  has_made_names_ = true;
  if (could_race(call)) open_.push_back({.thread = call.thread});
}

Blame Suspicion::blame() {
  for (int waited = 0; !has_recent_doubt_ && waited < patience_in_milliseconds; ++waited) {
    drop_fulfilled();
    if (open_.empty()) return has_made_names_ ? Blame::unlikely : Blame::none;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return Blame::likely;
}

void Suspicion::begin_round() {
  drop_fulfilled();
  const bool has_unfulfilled =
      std::erase_if(open_, std::mem_fn(&Expectation::is_from_last_round)) > 0;
  has_recent_doubt_ = std::exchange(has_new_doubt_, false) || has_unfulfilled;
  for (Expectation& expected : open_) expected.is_from_last_round = true;
}

}  // namespace vaultc::supervisor
