#include "engine/judging/whole_judge.hpp"

#include "engine/engine.hpp"
#include "engine/judging/conditional_grants.hpp"
#include "engine/judging/supervision.hpp"
#include "engine/session/widening.hpp"

namespace vaultc::engine {
namespace {

// A launch keeps a `$TMPDIR` that is in a writable workspace, and replaces any other with the
// sandbox's own.
std::optional<std::string> tmpdir_for_commands(const policy::Policy& policy, const Engine& engine) {
  const std::string given = engine.options().environment.value("TMPDIR").value_or("");
  if (engine.options().unconfined) return given;
  const compile::ProjectContext& context = engine.context();
  if (given.empty() && context.temporary_folder == "/tmp") return given;
  const bool is_read_only = std::ranges::any_of(
      policy.defaults, [](const policy::Defaults& call) { return call.read_only == true; });
  const bool is_in_workspace =
      is_absolute(given) && is_within(normal_path(given, "/"), context.workspace);
  return is_in_workspace && !is_read_only ? given : context.temporary_folder;
}

judge::Surroundings surroundings_of(const policy::Policy& policy, const Engine& engine) {
  const Options& options = engine.options();
  const compile::ProjectContext& context = engine.context();
  return {.workspace = context.workspace,
          .working_folder = context.working_folder,
          .home = context.home,
          .tmpdir = tmpdir_for_commands(policy, engine),
          .unconfined = options.unconfined,
          .git_is_guarded = !options.unconfined && (!options.only_checks || options.supervised),
          .reads_checkouts = true};
}

bool asks_about_grants(const judge::Verdict& verdict) {
  return std::ranges::any_of(verdict.commands, [](const judge::CommandVerdict& command) {
    return std::ranges::count(command.reasons, judge::Reason::Kind::condition,
                              &judge::Reason::kind) > 0;
  });
}

}  // namespace

WholeJudge::WholeJudge(const policy::Policy& policy, const Engine& engine)
    : engine_(engine),
      unconfined_(policy, engine),
      judge_(policy, surroundings_of(policy, engine)) {}

judge::Verdict WholeJudge::command(std::span<const std::string> words) const {
  if (engine_.options().supervised) return command(words, {});
  if (std::optional<judge::Verdict> outside = unconfined_.command(words)) return *outside;
  return decide([&](const auto& given) { return judge_.assess_command(words, given); }, nullptr);
}

judge::Verdict WholeJudge::script(std::string_view text) const {
  if (engine_.options().supervised) return script(text, {});
  if (std::optional<judge::Verdict> outside = unconfined_.script(text)) return *outside;
  return decide([&](const auto& given) { return judge_.assess_script(text, given); }, nullptr);
}

judge::Verdict WholeJudge::command(std::span<const std::string> words,
                                   const exec::Withheld& withheld) const {
  if (std::optional<judge::Verdict> outside = unconfined_.command(words)) return *outside;
  return decide([&](const auto& given) { return judge_.assess_command(words, given); }, &withheld);
}

judge::Verdict WholeJudge::script(std::string_view text, const exec::Withheld& withheld) const {
  if (std::optional<judge::Verdict> outside = unconfined_.script(text)) return *outside;
  return decide([&](const auto& given) { return judge_.assess_script(text, given); }, &withheld);
}

// Most verdicts are the same on any machine, so it is tried only for one that is not.
judge::Verdict WholeJudge::decide(const Assess& assess, const exec::Withheld* withheld) const {
  if (withheld == nullptr) return decide_under(assess, {});
  judge::Verdict hoped_for = decide_under(assess, {.judges_starts = true, .follows_hosts = true});
  if (!hoped_for.counts_on_supervision) return hoped_for;
  const bool is_whole_machine = withheld->layers.empty();
  const exec::Supervision found = is_whole_machine && supervision_
                                      ? *supervision_
                                      : supervision_for(engine_.policy(), *withheld);
  if (is_whole_machine) supervision_ = found;
  if (found.sees_starts && found.marks_sockets) return hoped_for;
  return decide_under(assess, {.judges_starts = found.sees_starts});
}

judge::Verdict WholeJudge::decide_under(const Assess& assess,
                                        judge::Circumstances circumstances) const {
  judge::Assessment assessment = assess(circumstances);
  if (names_a_granted_path(engine_, assessment.so_far.conditions, assessment.bystanders_paths)) {
    circumstances.bystanders_name_a_grant = true;
    assessment = assess(circumstances);
  }
  if (circumstances.judges_starts && asks_about_grants(assessment.so_far)) {
    circumstances.idle_grants = idle_grants(engine_, assessment.so_far.conditions);
    if (!circumstances.idle_grants.empty()) assessment = assess(circumstances);
  }
  return conclude(std::move(assessment));
}

judge::Verdict WholeJudge::conclude(judge::Assessment assessment) const {
  std::vector<judge::PathAnswer> answers;
  answers.reserve(assessment.paths.questions.size());
  for (const judge::PathQuestion& question : assessment.paths.questions)
    answers.push_back(answer(question, assessment.so_far.conditions));
  return judge::conclude(std::move(assessment), answers);
}

judge::PathAnswer WholeJudge::answer(const judge::PathQuestion& question,
                                     const policy::Conditions& conditions) const {
  judge::PathAnswer found{.ruling = engine_.judge_path(question.path, question.access, conditions)};
  if (question.access != access::Access::write) return found;
  found.is_approved = std::ranges::any_of(
      found.ruling.rules, [](const access::RuleRef& rule) { return is_allowance(*rule); });
  if (engine_.options().unconfined) {
    found.is_temporary = engine_.is_in_users_temporary_folder(question.path);
    return found;
  }
  const bool is_merely_not_granted =
      found.ruling.decision != access::Decision::allow && found.ruling.rules.empty();
  if (is_merely_not_granted && engine_.writes_to_scratch(question.path, conditions))
    return {.ruling = {.decision = access::Decision::allow}, .is_temporary = true};
  return found;
}

}  // namespace vaultc::engine
