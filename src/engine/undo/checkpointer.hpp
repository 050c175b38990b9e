#pragma once

// The checkpoints that one command causes, each named in its log.

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "checkpoint/history.hpp"
#include "engine/log/audit.hpp"
#include "plan/plan.hpp"

namespace vaultc::engine {

// What a person should be told.
struct CheckpointNews {
  std::optional<checkpoint::Taken> taken;
  std::string obstacle;  // why none was taken
};

using CheckpointWork = std::function<CheckpointNews(const checkpoint::ProgressReport&)>;
// Runs the work once, and may show its progress and its news.
using CheckpointPresenter = std::function<void(const CheckpointWork&)>;

class Checkpointer {
 public:
  // The engine and the audit must outlive this.
  Checkpointer(const Engine& engine, const Audit& audit, std::string command);

  void present_with(CheckpointPresenter presenter) { present_ = std::move(presenter); }

  // Before the Plan is made. For `--checkpoint` it takes one, or throws.
  void prepare(bool is_requested);
  // Only under a policy with an `undoable` rule.
  void take_for_new_session(const std::string& name);
  // For a prompt that only `undoable` rules raise. False if a person must answer after all.
  bool answer(const plan::Plan& plan, bool has_mounts);

 private:
  enum class OnFailure : std::uint8_t { tell, rethrow };

  // True if it took one that holds everything.
  bool take(const std::string& cause, checkpoint::Repeat repeat, OnFailure on_failure);
  std::string before_command() const;

  const Engine& engine_;
  const Audit& audit_;
  std::string command_;
  CheckpointPresenter present_;
  bool has_taken_one_ = false;
  std::optional<std::chrono::steady_clock::time_point> whole_one_taken_at_;
};

// As the log names it.
Noted noted(const checkpoint::Checkpoint& checkpoint);

}  // namespace vaultc::engine
