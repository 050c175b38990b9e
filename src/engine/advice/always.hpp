#pragma once

// What answering "always" may save.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace vaultc::engine {

// What a person can ask to have saved.
enum class Saving : std::uint8_t { exact_everywhere, prefix_here, prefix_everywhere };

// Each would allow the command, and is empty if it is not offered.
struct LastingRules {
  std::string exact;
  std::string prefix;

  const std::string& rule_for(Saving saving) const {
    return saving == Saving::exact_everywhere ? exact : prefix;
  }
};

LastingRules lasting_rules(const Engine& engine, const std::vector<std::string>& words);

// Adds the chosen rule to a file of the user's own, and gives that file. Nothing if that rule is
// not offered.
std::optional<std::string> save_lasting_rule(const Engine& engine, const LastingRules& offered,
                                             Saving saving);

}  // namespace vaultc::engine
