#include "engine/undo/undoable.hpp"

#include "checkpoint/git_layout.hpp"
#include "engine/launch/execution.hpp"
#include "policy/undoable.hpp"

namespace vaultc::engine {
namespace {

using access::Access;
using access::Decision;

bool is_from_undoable_rule(const judge::Reason& reason) {
  return reason.command_rule != nullptr && reason.command_rule->is_undoable;
}

// A command that names a host does something there, which no checkpoint takes back.
bool could_be_undone(const judge::CommandVerdict& command) {
  const auto names_a_host = [](const judge::Reason& reason) {
    return reason.kind == judge::Reason::Kind::host;
  };
  return std::ranges::any_of(command.reasons, is_from_undoable_rule) &&
         std::ranges::none_of(command.reasons, names_a_host);
}

// The sandbox's own temporary folder and devices end with it.
bool is_sandboxes_own(const access::PathEntry& entry, const plan::Plan& plan) {
  const std::string& root = entry.pattern.root;
  return !access::is_written(entry.standing) &&
         (root == plan.temporary_folder || is_within(root, "/dev"));
}

bool opens(const access::PathEntry& entry, Access access, const plan::Plan& plan) {
  return entry.decision != Decision::forbidden && entry.access.has(access) &&
         entry.grants(access) && !entry.is_scratch && entry.links == access::Links::none &&
         (entry.pattern.is_glob() || plan.files.allowed(entry.pattern.root).has(access));
}

bool only_undoable_rules_ask(const Engine& engine, const judge::Verdict& verdict,
                             const std::optional<std::string>& script,
                             const std::vector<std::string>& command,
                             const exec::Withheld& withheld) {
  if (verdict.decision != Decision::prompt || verdict.is_unconfined || verdict.possibly_forbidden ||
      engine.options().unconfined)
    return false;
  const auto is_in_the_way = [](const judge::CommandVerdict& part) {
    return part.decision != Decision::allow && !could_be_undone(part);
  };
  if (std::ranges::any_of(verdict.commands, is_in_the_way)) return false;
  const policy::Policy relaxed = with_undoable_allowed(engine.policy());
  const WholeJudge judge(relaxed, engine);
  const judge::Verdict without =
      script ? judge.script(*script, withheld) : judge.command(command, withheld);
  return without.decision == Decision::allow && !without.is_unconfined;
}

}  // namespace

std::string reach_beyond_checkpoint(const plan::Plan& plan, bool has_mounts) {
  if (!has_mounts) return "without bubblewrap the command could change files outside the workspace";
  const std::vector<std::string> roots = checkpoint::roots_of(plan.workspace);
  for (const access::PathEntry& entry : plan.files.entries()) {
    const auto holds_it = [&](const std::string& root) {
      return is_within(entry.pattern.root, root);
    };
    if (is_sandboxes_own(entry, plan)) continue;
    if (std::ranges::none_of(roots, holds_it) && opens(entry, Access::write, plan))
      return "the command may also write " + entry.pattern.text();
    if (access::is_written(entry.standing) && opens(entry, Access::connect, plan))
      return "the command may also connect to " + entry.pattern.text();
  }
  return {};
}

bool answer_with_checkpoint(const Engine& engine, Checkpointer& checkpointer,
                            const judge::Verdict& verdict, const std::optional<std::string>& script,
                            compile::LaunchTerms launch, const exec::Withheld& withheld) {
  if (!only_undoable_rules_ask(engine, verdict, script, launch.command, withheld)) return false;
  // These are asked afterwards, and may be opened.
  for (const access::RuleRef& rule : compile::path_questions(engine.policy(), launch.conditions))
    launch.approved_paths.insert(rule->summary);
  const plan::Plan plan = make_plan(engine.policy(), engine.context(), launch);
  return checkpointer.answer(
      plan, exec::probed_abilities(exec::hoped_for_abilities(withheld), plan).mounts);
}

HookCheckpoint answer_hook_with_checkpoint(const Engine& engine, const Audit& audit,
                                           const judge::Verdict& verdict,
                                           const std::string& script) {
  // An agent gives up on a slow hook, and some then run the command as it is.
  constexpr std::chrono::seconds patience{10};
  const auto deadline = std::chrono::steady_clock::now() + patience;
  Checkpointer checkpointer(engine, audit, script);
  HookCheckpoint result;
  checkpointer.present_with([&](const CheckpointWork& work) {
    const CheckpointNews news = work([&](const checkpoint::Progress&) {
      if (std::chrono::steady_clock::now() > deadline)
        throw Error(ErrorCode::checkpoint, "it takes longer than a hook may");
    });
    const bool lacks_some = news.taken && !news.taken->unreadable.empty();
    result.obstacle = lacks_some ? "it cannot hold " + news.taken->unreadable[0] : news.obstacle;
  });
  result.answers = answer_with_checkpoint(
      engine, checkpointer, verdict, script,
      {.command = {"bash", "-c", "--", script}, .conditions = verdict.conditions}, {});
  return result;
}

}  // namespace vaultc::engine
