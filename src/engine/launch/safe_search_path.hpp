#pragma once

#include <string>

#include "engine/engine.hpp"

namespace vaultc::engine {

// `PATH` without the folders where a confined command could have planted a program, for a process
// that may do more than such a command. `plan` is any that was made from this engine.
std::string safe_search_path(const Engine& engine, const plan::Plan& plan);

}  // namespace vaultc::engine
