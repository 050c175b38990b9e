#pragma once

// What answering "always" may save.

#include <cstdint>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace vaultc::engine {

// Each would allow the command, and is empty if it is not offered.
struct LastingRules {
  std::string exact;
  std::string prefix;
};

LastingRules lasting_rules(const Engine& engine, const std::vector<std::string>& words);

enum class Reach : std::uint8_t { this_project, every_project };

// Adds the rule to a file of the user's own, and gives that file.
std::string save_lasting_rule(const Engine& engine, const std::string& rule, Reach reach);

}  // namespace vaultc::engine
