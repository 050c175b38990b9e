#include "engine/policies/policy_search.hpp"

#include "compile/file_table.hpp"
#include "engine/policies/commit_policy.hpp"
#include "engine/workspace.hpp"
#include "exec/common/executor.hpp"
#include "load/organisation.hpp"

namespace vaultc::engine {
namespace {

// What is hidden on this machine, whatever the command: every restriction with a `when` counts,
// and no such grant does.
load::TableMaker table_maker(const compile::ProjectContext& context) {
  return [context](const policy::Policy& policy, const std::string& workspace) {
    compile::ProjectContext there = context;
    there.platform = exec::native_platform();
    there.workspace = host::resolve(*context.disk, workspace).path;
    const compile::LaunchTerms any_command{
        .conditions = policy::Conditions(policy.conditions.size(), policy::Fit::possible)};
    return compile::file_table(policy, load::base_profile(), there, any_command).files;
  };
}

load::LoadOptions load_options(const Options& options, const compile::ProjectContext& context) {
  load::LoadOptions load = options.load;
  load.user_home = context.home;
  return load;
}

load::Search search_at(const Options& options, const compile::ProjectContext& context) {
  return {.project = context.workspace,
          .home = context.home,
          .visited = visited_project(options, context),
          .trust = options.trust,
          .make_table = table_maker(context),
          .disk = options.files != nullptr ? options.files : &load::disk_storage(),
          .load = load_options(options, context)};
}

void add_named_files(const Options& options, load::Loader& loader) {
  if (options.files == nullptr) {
    for (const std::string& file : load::policy_files(options.policies)) loader.add_file(file);
    return;
  }
  load::Reader reader(*options.files);
  for (const std::string& name : options.policies)
    loader.add_file(name, policy::Standing::trusted, reader);
}

load::Discovered load_named(const Options& options, const compile::ProjectContext& context) {
  load::Discovered found{.loader = std::make_unique<load::Loader>(load_options(options, context))};
  const bool is_locked = !options.is_under_review && load::is_machine_locked();
  if (is_locked) found.loader->lock();
  add_named_files(options, *found.loader);
  // Afterwards: a module runs once, and what a named file loads must keep its grants.
  if (is_locked) load::add_locked_restrictions(context.home, found);
  // As named, so that a folder of policies, or a link to one, is protected too.
  for (const std::string& name : options.policies) {
    std::string path = normal_path(name, host::current_folder());
    if (!is_within(context.workspace, path) && !found.loader->policy().files.contains(path))
      found.protected_files.push_back(std::move(path));
  }
  return found;
}

// Neither undoes a restriction, and a default that the policy chose for hosts stands.
void add_learning_rules(load::Loader& loader) {
  const auto is_chosen_default = [](const policy::HostRule& rule) {
    return rule.is_catch_all() && (!rule.when || rule.decision == access::Decision::allow);
  };
  std::string text = "path_rule(\"~\", scratch = True)\n";
  if (std::ranges::none_of(loader.policy().hosts, is_chosen_default))
    text += "network_rule(\"*\", decision = \"prompt\")\n";
  loader.add_text("vaultc learn", std::move(text));
}

}  // namespace

load::Discovered find_policy(const Options& options, const compile::ProjectContext& context) {
  if (options.revision) return find_policy_in_commit(options, context, *options.revision);
  load::Discovered found = options.policies.empty() ? discover(search_at(options, context))
                                                    : load_named(options, context);
  if (options.is_learning) add_learning_rules(*found.loader);
  if (options.is_hook)
    found.loader->add_embedded("private/hook.star", policy::Standing::protection);
  return found;
}

std::vector<std::string> vetted_project_files(const Options& options) {
  return vetted_policy_files(search_at(options, find_context(options)));
}

std::string read_project_file(const Options& options, const std::string& path) {
  return load::read_project_file(search_at(options, find_context(options)), path);
}

}  // namespace vaultc::engine
