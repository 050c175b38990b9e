#include "backends/recipe/run_grades.hpp"

namespace vaultc::recipe {
namespace {

using plan::Fidelity;
using plan::Grade;
using plan::Platform;

Grade grade_children(const plan::Plan& plan, const std::optional<Abilities>& run) {
  if (run && judges_starts(plan, *run)) return {};
  return {Fidelity::at_launch,
          run ? "only the command itself is judged, and not what it starts"
              : "`check` judges only the command itself, and not what it starts"};
}

Grade grade_undoable(const std::optional<Abilities>& run) {
  if (!run) return {Fidelity::stricter, "it stays a prompt, since only `run` takes a checkpoint"};
  if (run->mounts) return {};
  return {Fidelity::stricter,
          "it stays a prompt, since without bubblewrap more than the workspace can change"};
}

Grade grade_duty(const plan::Plan& plan, const plan::CommandDuty& duty,
                 const std::optional<Abilities>& run) {
  if (duty.is_unconfined && duty.rule->decision != access::Decision::forbidden && !run)
    return {Fidelity::stricter, "the command stays confined, since only `run` lets it out"};
  const Grade children = duty.children ? grade_children(plan, run) : Grade{};
  const Grade undoable = duty.is_undoable ? grade_undoable(run) : Grade{};
  Grade grade = worse(children, undoable);
  if (!children.reason.empty() && !undoable.reason.empty()) grade.reason += "; " + undoable.reason;
  return grade;
}

Grade grade_port(Platform platform, const std::optional<Abilities>& run) {
  if (platform == Platform::macos)
    return {Fidelity::exact,
            "but other machines reach it too, if the server listens on every address"};
  if (!run) return {Fidelity::stricter, "it stays closed, since only `run` relays a port"};
  if (run->mounts) return {};
  return {Fidelity::stricter, "it stays closed, since without bubblewrap there is no network"};
}

}  // namespace

plan::FidelityReport grade_run_rules(const plan::Plan& plan, const std::optional<Abilities>& run) {
  plan::FidelityReport report;
  const auto add = [&](const access::RuleRef& rule, Grade grade) {
    report.push_back({rule, grade.fidelity, std::move(grade.reason)});
  };
  for (const plan::CommandDuty& duty : plan.command_duties)
    add(duty.rule, grade_duty(plan, duty, run));
  if (plan.platform == Platform::windows) return report;  // its back end grades the ports
  for (const access::RuleRef& rule : plan.port_rules) add(rule, grade_port(plan.platform, run));
  return report;
}

}  // namespace vaultc::recipe
