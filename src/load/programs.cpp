#include "load/programs.hpp"

#include "base/text.hpp"

namespace vaultc::load {

const programs::Programs& programs() {
  static constexpr programs::Programs stateless;
  return stateless;
}

const std::vector<Hazard>& hazards() {
  static const std::vector<Hazard> all = [] {
    constexpr const char* kinds[] = {"shell",  "interpreter", "wrapper",
                                     "runner", "editor",      "client"};
    std::vector<Hazard> found;
    for (const programs::Hazard& hazard : programs::known_hazards()) {
      const std::vector<std::string_view> words = split_words(hazard.command);
      found.push_back({kinds[static_cast<int>(hazard.kind)], {words.begin(), words.end()}});
    }
    return found;
  }();
  return all;
}

std::vector<std::string_view> program_names() {
  std::vector<std::string_view> names;
  for (const programs::NamedProgram& entry : programs::program_index()) names.push_back(entry.name);
  return names;
}

}  // namespace vaultc::load
