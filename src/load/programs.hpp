#pragma once

#include "programs/program.hpp"

namespace vaultc::load {

// The embedded program data.
programs::Programs& programs();

// A command that does far more than an allow for its first words seems to grant.
struct Hazard {
  std::string kind;
  std::vector<std::string> command;
};

const std::vector<Hazard>& hazards();

// Every name that it has an entry for.
std::vector<std::string_view> program_names();

}  // namespace vaultc::load
