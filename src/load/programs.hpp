#pragma once

// Shims for loader.cpp and language_test.cpp, which have yet to use programs/program.hpp and the
// three-argument `matches_some_reading` directly.

#include <string_view>
#include <vector>

#include "judge/judge.hpp"
#include "programs/program.hpp"

namespace vaultc::load {

struct Programs {
  const programs::Program* find(std::string_view key) const { return programs::find_program(key); }
};

inline std::vector<std::string_view> program_names() {
  std::vector<std::string_view> names;
  for (const programs::NamedProgram& entry : programs::program_index()) names.push_back(entry.name);
  return names;
}

inline Programs programs() { return {}; }

}  // namespace vaultc::load

namespace vaultc::judge {

inline bool matches_some_reading(const CommandRule& rule, std::span<const std::string> words,
                                 const Policy& policy, load::Programs) {
  return matches_some_reading(rule, words, policy);
}

}  // namespace vaultc::judge
