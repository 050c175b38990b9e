#pragma once

// Help, the manual page and the shell completions, all from the commands' own descriptions.

#include <string>

#include "cli/command.hpp"

namespace vaultc::cli {

std::string overview();
std::string help_for(const Command& command);
std::string manual_page();
// `shell` is "bash", "zsh" or "fish".
std::string completions(std::string_view shell);

}  // namespace vaultc::cli
