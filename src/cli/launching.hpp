#pragma once

// Takes a Launch from its questions to its end, and words what happens on the way.

#include <functional>
#include <optional>

#include "engine/launch/launch.hpp"

namespace vaultc::cli {

struct Manner {
  bool explains = false;
  // Sees each event first, and says whether it has dealt with it. It leaves the last one alone.
  std::function<bool(const plan::Event&)> watch;
  bool holds_news = false;  // until the command has ended, since it draws on the terminal
};

// Gives the command's `wait` status; nothing if it may not run.
std::optional<int> carry_out(const engine::Engine& engine, engine::Launch& launch,
                             const Manner& manner);

// For what `carry_out` gave. It may end this process, so the Launch must be gone by then.
int exit_code_after(std::optional<int> wait_status);

}  // namespace vaultc::cli
