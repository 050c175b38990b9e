#include "programs/npm.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vaultc::programs {

bool is_cosmetic_npmrc(std::string_view text) {
  constexpr std::string_view cosmetic = "color fund loglevel progress unicode update-notifier";
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    const std::string_view key = trim(line.substr(0, line.find('=')));
    if (!is_listed(cosmetic, key) && !key.starts_with("init-") && !key.starts_with("init."))
      return false;
  }
  return true;
}

std::optional<std::string> tool_run_by_npx(const Invocation& invocation) {
  if (invocation.key() != "npx") return std::nullopt;
  for (const Word& word : invocation.words().subspan(1)) {
    if (!word.is_known()) break;
    if (is_listed("-y --yes -q --quiet --no-install", word.text)) continue;
    if (word.text.starts_with('-') || word.text.find_first_of("@/:") != std::string::npos) break;
    return word.text;
  }
  return std::nullopt;
}

}  // namespace vaultc::programs
