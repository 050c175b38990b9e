#pragma once

#include <random>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace vaultc::testing {

// A sanitized build is ten times as slow, and looks for other faults than the full run does.
constexpr unsigned rounds(unsigned in_full) {
#ifdef VAULTC_SANITIZE
  return in_full / 5;
#else
  return in_full;
#endif
}

// Seeded choices that are the same on every system.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t count) { return engine_() % count; }
  // One of the choices, which `|` separates.
  std::string pick(std::string_view choices) {
    const std::vector<std::string_view> all = split(choices, '|');
    return std::string(all[below(all.size())]);
  }
  std::string decision() { return pick(R"("allow"|"prompt"|"forbidden")"); }

 private:
  std::mt19937 engine_;
};

}  // namespace vaultc::testing
