#pragma once

// Shims over programs/program.hpp, for callers that have yet to use it directly.

#include <string>
#include <string_view>
#include <vector>

#include "programs/program.hpp"

namespace vaultc::load {

const programs::Programs& programs();

struct Hazard {
  std::string kind;
  std::vector<std::string> command;
};

const std::vector<Hazard>& hazards();

std::vector<std::string_view> program_names();

}  // namespace vaultc::load
