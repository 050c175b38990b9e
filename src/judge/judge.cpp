#include "judge/judge.hpp"

#include "base/arena.hpp"
#include "judge/bare_repositories.hpp"
#include "judge/decisions.hpp"
#include "judge/fits.hpp"
#include "judge/hosts.hpp"

namespace vaultc::judge {

struct Judge::Parts {
  Parts(const Policy& policy, Surroundings its_surroundings)
      : surroundings(std::move(its_surroundings)),
        prepared(policy, surroundings.home),
        bare_repositories(surroundings, access::Join().result(prepared.fallback)) {}

  Surroundings surroundings;
  PreparedPolicy prepared;
  BareRepositories bare_repositories;
};

Judge::Judge(const Policy& policy, Surroundings surroundings)
    : parts_(std::make_unique<Parts>(policy, std::move(surroundings))) {}

Judge::~Judge() = default;

Assessment Judge::assess(const Trace& trace, const Circumstances& circumstances) const {
  const PreparedPolicy& prepared = parts_->prepared;
  auto [verdict, has_doubt] = decide_commands(trace, prepared, parts_->surroundings, circumstances);
  std::vector<std::string> bystanders_paths =
      fit_conditions(verdict, trace, has_doubt, prepared, parts_->surroundings, circumstances);
  const bool leaves_doubt_open = circumstances.judges_starts && prepared.allows_by_default();
  add_host_reasons(verdict, trace, prepared.policy, leaves_doubt_open);
  parts_->bare_repositories.add_reasons(verdict, trace);
  return {.so_far = std::move(verdict),
          .paths = find_path_uses(trace, parts_->surroundings, leaves_doubt_open),
          .bystanders_paths = std::move(bystanders_paths)};
}

Assessment Judge::assess_command(std::span<const std::string> words,
                                 const Circumstances& circumstances) const {
  const ArenaScope arena;
  return assess(trace_command(words, parts_->surroundings, parts_->prepared.policy.executables),
                circumstances);
}

Assessment Judge::assess_script(std::string_view text, const Circumstances& circumstances) const {
  const ArenaScope arena;
  return assess(trace_script(text, parts_->surroundings, parts_->prepared.policy.executables),
                circumstances);
}

Verdict Judge::command(std::span<const std::string> words) const {
  return settled(assess_command(words).so_far);
}

Verdict Judge::script(std::string_view text) const { return settled(assess_script(text).so_far); }

Verdict conclude(Assessment assessment, std::span<const PathAnswer> answers) {
  add_path_reasons(assessment.so_far, assessment.paths, answers);
  return settled(std::move(assessment.so_far));
}

bool matches_some_reading(const CommandRule& rule, std::span<const std::string> words,
                          const Policy& policy) {
  const auto matches = [&](const policy::Pattern& pattern) { return pattern.matches(words); };
  if (matches(rule.pattern)) return std::ranges::none_of(rule.unless, matches);
  Policy alone{.commands = {rule}, .executables = policy.executables};
  alone.commands[0].decision = Decision::forbidden;
  alone.commands[0].standing = access::Standing::trusted;
  const Judge judge(
      alone, {.workspace = "/", .working_folder = "/", .home = "/~", .disk = &host::empty_disk()});
  return judge.command(words).decision == Decision::forbidden;
}

}  // namespace vaultc::judge
