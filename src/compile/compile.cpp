#include "compile/compile.hpp"

#include "base/arena.hpp"
#include "base/text.hpp"
#include "compile/file_table.hpp"
#include "compile/places.hpp"
#include "compile/scratch_places.hpp"

namespace vaultc::compile {
namespace {

// The Plan's own hosts become those of all the scopes together.
void add_host_scopes(plan::Plan& plan, const policy::Policy& policy,
                     const std::vector<policy::Conditions>& scopes) {
  if (scopes.empty()) return;
  plan.hosts = hosts_under(policy, policy::together(scopes));
  if (plan.hosts.is_closed()) return;
  for (const policy::Conditions& scope : scopes)
    plan.host_scopes.push_back(hosts_under(policy, scope));
}

void add_command_duties(plan::Plan& plan, std::span<const policy::CommandRule> rules) {
  for (const policy::CommandRule& rule : rules) {
    if (rule.children || rule.is_undoable || rule.is_unconfined)
      plan.command_duties.push_back({.rule = describe(rule, summary(rule)),
                                     .children = rule.children,
                                     .is_undoable = rule.is_undoable,
                                     .is_unconfined = rule.is_unconfined});
  }
}

}  // namespace

std::vector<access::RuleRef> path_questions(const policy::Policy& policy,
                                            const policy::Conditions& conditions) {
  std::vector<access::RuleRef> questions;
  std::set<std::string> asked;
  for (const policy::PathRule& rule : policy.paths) {
    if (rule.decision != access::Decision::prompt || !standing_under(rule, rule.when, conditions))
      continue;
    access::RuleRef question = describe(rule, summary(rule, policy));
    if (asked.insert(question->summary).second) questions.push_back(std::move(question));
  }
  return questions;
}

plan::Plan compile(const policy::Policy& policy, const policy::Policy& base,
                   const ProjectContext& context, const LaunchTerms& launch) {
  const ArenaScope arena;
  Resolver resolver(context);
  FileTable table = file_table(policy, base, context, launch, resolver);
  plan::Plan plan{.platform = context.platform,
                  .workspace = context.workspace,
                  .home = context.home,
                  .working_folder = context.working_folder,
                  .temporary_folder = context.temporary_folder,
                  .command = launch.command,
                  .files = std::move(table.files),
                  .read_only_rule = table.read_only_rule,
                  .read_inside_rule = table.read_inside_rule,
                  .watches = std::move(table.protected_links),
                  .hosts = hosts_under(policy, launch.conditions),
                  .published_ports = launch.published_ports,
                  .variables = variables_under(policy, base, launch.conditions),
                  .syscalls = syscalls_of(policy),
                  .limits = limits_under(policy, launch.conditions)};
  add_host_scopes(plan, policy, launch.host_scopes);
  add_command_duties(plan, policy.commands);
  add_command_duties(plan, policy.unconfined);
  for (const std::string& link : plan.files.kept_links())
    plan.links.push_back({.path = link, .target = context.disk->link_target(link)});
  if (!table.git_folder.empty() && plan.files.allowed(table.git_folder).has(access::Access::write))
    plan.watched_git_folder = table.git_folder;
  for (const policy::PortRule& rule : policy.ports) {
    if (rule.standing != access::Standing::trusted) continue;
    plan.port_rules.push_back(describe(rule, summary(rule)));
    if (!contains(plan.published_ports, rule.port)) plan.published_ports.push_back(rule.port);
  }
  plan.is_learning = launch.is_learning;
  find_places(plan, context, resolver);
  if (launch.layer_obstacles) add_scratch_places(plan, context, resolver, *launch.layer_obstacles);
  return plan;
}

}  // namespace vaultc::compile
