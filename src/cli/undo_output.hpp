#pragma once

// Checkpoints, and what restoring one would change, as text and as JSON.

#include <string>
#include <vector>

#include "base/json_fwd.hpp"
#include "engine/undo/undo.hpp"

namespace vaultc::cli {

std::string to_text(const std::vector<checkpoint::Checkpoint>& checkpoints);
Json to_json(const checkpoint::Checkpoint& checkpoint);

// The text sums up large folders and Git's objects. The JSON has every path.
std::string to_text(const checkpoint::Preview& preview, const engine::Undo& undo);
Json to_json(const checkpoint::Preview& preview, const engine::Undo& undo);

// Relative to the workspace, if it lies there. Not yet safe for a terminal.
std::string shown_path(const std::string& path, const engine::Undo& undo);

}  // namespace vaultc::cli
