#pragma once

#include <string>

#include "plan/events.hpp"

namespace vaultc::plan {

// One line, with the rule and the figure.
std::string text_of(const LimitReached& reached);

}  // namespace vaultc::plan
