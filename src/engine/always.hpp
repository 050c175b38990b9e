#pragma once

// What answering "always" may save.

#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace vaultc::engine {

// The narrowest rule that would allow the command; empty if there should be none.
std::string lasting_rule(const Engine& engine, const std::vector<std::string>& words);

std::string always_file(const Engine& engine);
void save_lasting_rule(const Engine& engine, const std::string& rule);

}  // namespace vaultc::engine
