#include "editor/rule_report.hpp"

#include "backends/recipe/abilities.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "compile/compile.hpp"
#include "engine/workspace.hpp"
#include "lint/witness.hpp"

namespace vaultc::editor {
namespace {

constexpr std::size_t rules_shown = 4;
constexpr std::size_t instances_shown = 4;

struct NamedPlatform {
  plan::Platform platform;
  char name[8];
};

constexpr NamedPlatform platforms[] = {{plan::Platform::gnu_linux, "Linux"},
                                       {plan::Platform::macos, "macOS"},
                                       {plan::Platform::windows, "Windows"}};

struct MadeRule {
  const policy::Rule* rule = nullptr;
  std::string summary;
  const policy::CommandRule* command = nullptr;
};

std::vector<MadeRule> rules_made_at(const policy::Policy& policy, std::uint32_t offset) {
  const auto is_here = [&](const Span& call) {
    return call.source == policy.sources.front().get() && call.begin <= offset && offset < call.end;
  };
  std::vector<MadeRule> found;
  const auto gather = [&]<typename Rule>(const std::vector<Rule>& rules) {
    for (const Rule& rule : rules) {
      if (!is_here(rule.call) && !is_here(rule.statement)) continue;
      MadeRule& made = found.emplace_back(MadeRule{.rule = &rule});
      if constexpr (requires { summary(rule); }) {
        made.summary = summary(rule);
      } else {
        made.summary = summary(rule, policy);
      }
      if constexpr (std::is_same_v<Rule, policy::CommandRule>) made.command = &rule;
    }
  };
  std::apply([&](const auto&... kinds) { (gather(kinds), ...); },
             std::tie(policy.commands, policy.unconfined, policy.hosts, policy.requests,
                      policy.credentials, policy.paths, policy.variables, policy.syscalls,
                      policy.ports, policy.limits, policy.defaults));
  std::ranges::stable_sort(found, {}, [](const MadeRule& made) { return made.rule->id; });
  return found;
}

// The shortest, and then others that show how far the rule reaches.
std::vector<lint::Command> candidates_for(const policy::CommandRule& rule) {
  std::vector<lint::Command> commands = lint::instances_of(rule.pattern, instances_shown);
  if (commands.empty() || commands[0].empty()) return {};
  const lint::Command first = commands[0];
  commands.emplace_back(first).emplace_back("more");
  if (rule.decision == policy::Decision::allow) return commands;
  if (!contains(first[0], '/')) commands.emplace_back(first)[0].insert(0, "/opt/bin/");
  if (first.size() > 1) {
    lint::Command& with_option = commands.emplace_back(first);
    with_option.insert(with_option.begin() + 1, "--verbose");
  }
  return commands;
}

std::string matched_commands(const policy::CommandRule& rule, const policy::Policy& policy,
                             const judge::Judge& judge) {
  std::string lines;
  for (const lint::Command& command : candidates_for(rule)) {
    if (!judge::matches_some_reading(rule, command, policy)) continue;
    lines += "  " + printable(shorten(shell_join(command)));
    const policy::Decision decision = judge.command(command).decision;
    if (decision != rule.decision && !rule.is_unconfined)
      lines += format_text("   (but the whole file says {})", name_of(decision));
    lines += "\n";
  }
  return lines.empty() ? "" : "Matches, for example:\n" + lines;
}

plan::FidelityReport grades_on(plan::Platform platform, const Evaluation& evaluation) {
  const policy::Policy& policy = *evaluation.policy();
  engine::Options options = evaluation.scene().options;
  options.platform = platform;
  const compile::LaunchTerms every_rule{
      .conditions = policy::Conditions(policy.conditions.size(), policy::Fit::all)};
  return recipe::whole_fidelity(
      compile::compile(policy, load::base_profile(), engine::foreign_context(options), every_rule));
}

std::string grade_of(const MadeRule& made, const plan::FidelityReport& report) {
  const auto line = std::ranges::find(report, made.rule->id,
                                      [](const plan::RuleFidelity& each) { return each.rule->id; });
  if (line != report.end())
    return std::string(name_of(line->fidelity)) +
           (line->reason.empty() ? "" : ": " + printable(line->reason));
  return made.command != nullptr ? "exact: judged before the command starts" : "";
}

}  // namespace

std::string report_rules_at(const Evaluation& evaluation, std::uint32_t offset) {
  if (evaluation.policy() == nullptr) return {};
  const policy::Policy& policy = *evaluation.policy();
  std::vector<MadeRule> rules = rules_made_at(policy, offset);
  if (rules.empty()) return {};
  const std::size_t count = rules.size();
  rules.resize(std::min(count, rules_shown));

  const judge::Judge judge = lint::plain_judge(policy, evaluation.context());
  std::vector<plan::FidelityReport> reports;
  for (const NamedPlatform& each : platforms)
    reports.push_back(grades_on(each.platform, evaluation));
  // Inside a fence, and after the start of a line, a rule's words stay text.
  std::string text;
  for (const MadeRule& made : rules) {
    text += "\n```text\n" + printable(shorten(made.summary)) + "\n";
    if (made.command != nullptr) text += matched_commands(*made.command, policy, judge);
    for (std::size_t at = 0; at < reports.size(); ++at) {
      const std::string grade = grade_of(made, reports[at]);
      if (!grade.empty()) text += format_text("{:8} {}\n", platforms[at].name, grade);
    }
    text += "```\n";
  }
  if (count > rules.size()) text += format_text("\nThis makes {} rules in all.\n", count);
  return text;
}

}  // namespace vaultc::editor
