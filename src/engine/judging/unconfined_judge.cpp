#include "engine/judging/unconfined_judge.hpp"

#include "engine/engine.hpp"
#include "judge/unconfined.hpp"

namespace vaultc::engine {
namespace {

using access::Decision;
using judge::Reason;

constexpr std::string_view runs_unconfined = "runs unconfined, outside the sandbox";

policy::Policy with_unconfined_rules(policy::Policy policy) {
  std::ranges::copy(policy.unconfined, std::back_inserter(policy.commands));
  return policy;
}

judge::Surroundings outside(const Engine& engine) {
  const compile::ProjectContext& context = engine.context();
  return {.workspace = context.workspace,
          .working_folder = context.working_folder,
          .home = context.home,
          .tmpdir = engine.options().environment.value("TMPDIR").value_or(""),
          .unconfined = true};
}

// Whichever rule asks, the question's first line says that the command leaves the sandbox.
void say_unconfined(judge::CommandVerdict& command, Decision decision) {
  std::erase_if(command.reasons,
                [](const Reason& reason) { return reason.kind == Reason::Kind::note; });
  const auto own = std::ranges::find_if(command.reasons, [&](const Reason& reason) {
    return reason.kind == Reason::Kind::rule && reason.decision == decision &&
           reason.command_rule->is_unconfined;
  });
  Reason first{.kind = Reason::Kind::opaque, .decision = decision};
  if (own != command.reasons.end()) {
    first = *own;
    command.reasons.erase(own);
  }
  first.message = runs_unconfined;
  command.reasons.insert(command.reasons.begin(), std::move(first));
  command.decision = decision;
}

}  // namespace

struct UnconfinedJudge::Parts {
  policy::Policy policy;
  judge::Judge judge;

  Parts(const policy::Policy& written, const Engine& engine)
      : policy(with_unconfined_rules(written)), judge(policy, outside(engine)) {}
};

UnconfinedJudge::UnconfinedJudge(const policy::Policy& policy, const Engine& engine)
    : policy_(policy), engine_(engine) {}

UnconfinedJudge::~UnconfinedJudge() = default;

const judge::Judge& UnconfinedJudge::outside_judge() const {
  if (!parts_) parts_ = std::make_unique<Parts>(policy_, engine_);
  return parts_->judge;
}

std::optional<judge::Verdict> UnconfinedJudge::command(std::span<const std::string> words) const {
  if (policy_.unconfined.empty() ||
      judge::rules_that_let_out(policy_, shell::known_words(words)).empty())
    return std::nullopt;
  return conclude(outside_judge().assess_command(words));
}

std::optional<judge::Verdict> UnconfinedJudge::script(std::string_view text) const {
  if (policy_.unconfined.empty()) return std::nullopt;
  const shell::Script script(text, engine_.context().home);
  const shell::Command* sole = judge::sole_command(script);
  if (sole == nullptr || judge::rules_that_let_out(policy_, sole->words).empty())
    return std::nullopt;
  return conclude(outside_judge().assess_script(text));
}

judge::Verdict UnconfinedJudge::conclude(judge::Assessment assessment) const {
  std::vector<judge::PathAnswer> answers;
  answers.reserve(assessment.paths.questions.size());
  for (const judge::PathQuestion& question : assessment.paths.questions)
    answers.push_back({.ruling = engine_.judge_path(question.path, question.access,
                                                    assessment.so_far.conditions)});
  judge::Verdict verdict = judge::conclude(std::move(assessment), answers);
  verdict.is_unconfined = true;
  if (verdict.decision != Decision::forbidden)
    say_unconfined(verdict.commands.at(0), verdict.decision);
  return verdict;
}

std::string command_kept_in(const Engine& engine, std::string_view script) {
  const policy::Policy& policy = engine.policy();
  if (policy.unconfined.empty()) return {};
  const judge::Trace trace = judge::trace_script(script, outside(engine), policy.executables);
  for (const judge::TracedCommand& command : trace.commands) {
    for (const judge::Layer& layer : command.layers) {
      if (!judge::rules_that_let_out(policy, layer.words).empty()) return layer.words[0].text;
    }
  }
  return {};
}

}  // namespace vaultc::engine
