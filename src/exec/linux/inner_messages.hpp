#pragma once

// What vaultc and its processes inside a sandbox say to each other.

#include <cstdint>
#include <string>
#include <vector>

#include "backends/recipe/recipe.hpp"
#include "exec/common/channel.hpp"

namespace vaultc::exec {

enum class Inner : std::int32_t {
  // Outwards, in this order.
  doors,
  ready,    // the process that we started runs
  failed,   // `complaint`; nothing has run
  started,  // with the command's `Handles`
  stopped,  // `signal`
  ended,    // `wait_status`, `ended_with_it` and `has_processes`
  // Inwards.
  start,   // the `Instructions`, with the two output streams and any `open_ready_layers`
  signal,  // `signal`, for the command
  resume,  // answers each `stopped`: `continues`
};

struct Instructions {
  recipe::Confinement confinement;
  std::vector<int> blocked_signals;
  bool keeps_leftovers = false;  // they run on until the channel closes
};

std::string encode_instructions(const Instructions& instructions);
Instructions decode_instructions(const Message& message);

}  // namespace vaultc::exec
