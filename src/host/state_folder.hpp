#pragma once

#include <string>
#include <string_view>
#include "base/path.hpp"

namespace vaultc::host {

// Where vaultc keeps trust records, sessions, logs, checkpoints and scratch layers, each in a
// folder of its own. The base profile hides it from commands.
inline std::string state_folder(std::string_view home) {
  return child_path(home, ".local/state/vault");
}

}  // namespace vaultc::host
