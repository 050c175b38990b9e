#include "policy/codex_match.hpp"

#include "base/path.hpp"
#include "base/text.hpp"

namespace vaultc::policy {
namespace {

std::vector<CodexMatch> match_as_typed(std::span<const CommandRule> rules,
                                       const std::vector<std::string>& words) {
  std::vector<CodexMatch> spelt_alike;
  std::vector<CodexMatch> respelt;
  const auto matches = [&](const Pattern& pattern) { return pattern.matches(words); };
  for (const CommandRule& rule : rules) {
    if (!matches(rule.pattern) || std::ranges::any_of(rule.unless, matches)) continue;
    const std::size_t length =
        rule.pattern.exact ? words.size() : std::min(rule.pattern.elements.size(), words.size());
    const CodexMatch match{&rule,
                           {words.begin(), words.begin() + static_cast<std::ptrdiff_t>(length)}};
    // Codex makes one rule of each alternative for the program.
    const std::size_t before = spelt_alike.size() + respelt.size();
    for (const std::string& program : rule.pattern.elements[0].literals) {
      if (program == words[0]) {
        spelt_alike.push_back(match);
      } else if (rule.pattern.ignore_case && fold_case(program) == fold_case(words[0])) {
        respelt.push_back(match);
      }
    }
    if (spelt_alike.size() + respelt.size() == before) spelt_alike.push_back(match);
  }
  spelt_alike.insert(spelt_alike.end(), respelt.begin(), respelt.end());
  return spelt_alike;
}

}  // namespace

std::vector<CodexMatch> match_as_codex(std::span<const CommandRule> rules,
                                       const Executables& executables,
                                       std::vector<std::string> words,
                                       const std::string& resolve_from, const std::string& home) {
  std::vector<CodexMatch> matches = match_as_typed(rules, words);
  if (!matches.empty() || resolve_from.empty()) return matches;
  const std::string path =
      normal_path(is_within(words[0], "~") ? home + words[0].substr(1) : words[0], resolve_from);
  words[0] = base_name(path);
  const auto listed = executables.find(words[0]);
  if (words[0].empty() || (listed != executables.end() && !contains(listed->second, path)))
    return {};
  matches = match_as_typed(rules, words);
  for (CodexMatch& match : matches) match.resolved_program = path;
  return matches;
}

std::optional<Decision> decision_of(std::span<const CodexMatch> matches) {
  std::optional<Decision> decision;
  for (const CodexMatch& match : matches)
    decision = strictest(decision.value_or(Decision::allow), match.rule->decision);
  return decision;
}

}  // namespace vaultc::policy
