#pragma once

#include <string>

namespace vaultc::host {

// For a folder that a command has filled: follows no link, and gets past folders that are read-only
// or closed. False if something is left.
bool remove_tree(const std::string& path);

}  // namespace vaultc::host
