#pragma once

// The command's parent. Under bubblewrap it is vaultc again, as the sandbox's first process:
// Landlock forbids mounting, so it has to be applied from inside. It stays outside the Landlock
// domain and the filter, relays signals, and takes every process with it when it ends.

#include <optional>
#include <string>
#include <vector>

#include "backends/landlock/landlock.hpp"

namespace vaultc::exec {

inline constexpr std::string_view init_argument = "--sandbox-init";

struct Order {
  std::vector<std::string> command;
  std::vector<std::string> environment;
  std::optional<landlock::Ruleset> ruleset;
  std::string filter;           // empty for none
  std::string observed_filter;  // the same with a listener, if one is wanted
  std::string signal_mask;      // the command's, as bytes
  int channel = -1;
  int socket_channel = -1;  // for published ports
  int error_stream = -1;    // bubblewrap's own is captured
};

std::string pack_order(const Order& order);
Order unpack_order(std::string_view packed);

// Returns when the command and all that it started have ended.
void run_init(const Order& order);

}  // namespace vaultc::exec
