#pragma once

// What is said on standard error while checkpoints are taken and restored.

#include <chrono>

#include "engine/undo/checkpointer.hpp"

namespace vaultc::cli {

// Silent for the first second. Then, on a terminal, one line that is rewritten and at last wiped;
// elsewhere, a line now and then.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  // It lasts as long as this object.
  checkpoint::ProgressReport report();
  // Also starts the silent second anew.
  void clear();

 private:
  void show(const checkpoint::Progress& progress);

  std::chrono::steady_clock::time_point next_;
  bool is_on_screen_ = false;
};

// An `engine::CheckpointPresenter`.
void present_checkpoint(const engine::CheckpointWork& work);

}  // namespace vaultc::cli
