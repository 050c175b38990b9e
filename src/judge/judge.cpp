#include "judge/judge.hpp"

#include "judge/trial.hpp"

namespace vaultc::judge {

Judge::Judge(const Policy& policy, const Programs& programs, Surroundings surroundings)
    : court_(new Court{policy, programs, std::move(surroundings), RuleIndex(policy.commands),
                       policy.command_fallback(),
                       std::ranges::find(policy.commands, Decision::forbidden, &Rule::decision) !=
                           policy.commands.end()}) {}

Judge::~Judge() = default;

Verdict Judge::command(std::span<const std::string> words) const {
  Trial trial(*court_);
  trial.add_command(words);
  return std::move(trial).conclude();
}

Verdict Judge::script(std::string_view text) const {
  Trial trial(*court_);
  trial.add_script(text);
  return std::move(trial).conclude();
}

bool matches_some_reading(const CommandRule& rule, std::span<const std::string> words,
                          const Policy& policy, const Programs& programs) {
  const auto matches = [&](const Pattern& pattern) { return pattern.matches(words); };
  if (matches(rule.pattern)) return std::ranges::none_of(rule.unless, matches);
  Policy alone{.commands = {rule}, .executables = policy.executables};
  alone.commands[0].decision = Decision::forbidden;
  alone.commands[0].standing = Standing::trusted;
  return Judge(alone, programs, {.workspace = "/", .working_folder = "/", .home = "/~"})
             .command(words)
             .decision == Decision::forbidden;
}

}  // namespace vaultc::judge
