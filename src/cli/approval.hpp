#pragma once

// Asking the user whether a command may run.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace vaultc::cli {

enum class Approval : std::uint8_t { no, once, always, no_terminal };

struct Request {
  std::string text;
  std::vector<std::string> words;  // none for a script, or where "always" could not take effect
  const judge::Verdict& verdict;
  const plan::Plan& plan;
};

// For "always", also stores the rule in the user's own policy.
Approval ask_approval(const engine::Engine& engine, const Request& request);

}  // namespace vaultc::cli
