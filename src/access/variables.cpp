#include "access/variables.hpp"

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::access {

Ruling Variables::decide(std::string_view name) const {
  const auto is_named_with = [&](Standing standing) {
    return std::ranges::any_of(entries, [&](const VariableEntry& entry) {
      return entry.standing == standing && entry.decision == Decision::allow && entry.name == name;
    });
  };
  const bool named = is_named_with(Standing::trusted) || (is_named_with(Standing::accepted_only) &&
                                                          is_named_with(Standing::edited_only));
  const std::string lower = ascii_lower(name);
  Join join;
  std::vector<RuleRef> matched;
  for (const VariableEntry& entry : entries) {
    const bool matches = entry.standing == Standing::protection
                             ? !named && glob_matches(entry.name, lower)
                             : glob_matches(entry.name, name);
    if (!matches) continue;
    join.add(entry.decision, entry.standing);
    matched.push_back(entry.rule);
  }
  return conclude(join, Fallback::of(Decision::allow), std::move(matched));
}

std::vector<std::string> Variables::filter(std::vector<std::string> environment) const {
  std::erase_if(environment, [&](std::string_view entry) {
    return decide(entry.substr(0, entry.find('='))).decision != Decision::allow;
  });
  return environment;
}

}  // namespace vaultc::access
