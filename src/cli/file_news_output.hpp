#pragma once

#include <string>

#include "plan/events.hpp"

namespace vaultc::cli {

// One line, not yet safe for a terminal.
std::string text_of(const plan::FileNews& news);

}  // namespace vaultc::cli
