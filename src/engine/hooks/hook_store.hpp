#pragma once

// The folder where hooks leave things for the commands that follow. Like the whole state folder, it
// is hidden from commands and from the agents' file tools.

#include <string>
#include <string_view>

namespace vaultc::engine {

std::string hook_store(const std::string& home);

// False if the name is taken. Nothing here must outlast a crash, so it does not wait for the disk.
bool add_to_store(const std::string& path, std::string_view content);

// Removes what nothing has touched for a week.
void sweep_store(const std::string& home);

}  // namespace vaultc::engine
