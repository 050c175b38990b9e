#include "engine/engine.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/executor.hpp"
#include "host/environment.hpp"
#include "host/git.hpp"
#include "load/programs.hpp"

namespace vaultc::engine {
namespace {

// For a machine that we cannot look at. A POSIX path is put on drive C.
compile::Site windows_site(const Options& options, const compile::Site& here) {
  const auto path = [](const std::string& text) {
    return normal_path(text, "C:/", PathStyle::windows);
  };
  const std::string home = path(options.home.value_or(here.home));
  const std::string workspace = path(
      options.workspace && is_absolute(*options.workspace, PathStyle::windows) ? *options.workspace
                                                                               : here.workspace);
  return {.platform = plan::Platform::windows,
          .workspace = workspace,
          .home = home,
          .working_folder = workspace,
          .temporary_folder = child_path(home, "AppData/Local/Temp/vaultc"),
          .variable = host::variable};
}

void settle_in(compile::Site& site, const std::string& workspace) {
  site.workspace = host::locate(workspace).path;
  site.workspace_is_writable = true;
  if (!is_within(site.working_folder, site.workspace)) site.working_folder = site.workspace;
}

}  // namespace

compile::Site find_site(const Options& options) {
  compile::Site site{.platform = options.platform.value_or(exec::native_platform()),
                     .home = host::locate(options.home ? *options.home : host::home_folder()).path,
                     .working_folder = options.working_folder
                                           ? host::locate(*options.working_folder).path
                                           : host::current_folder(),
                     .disk = &host::real_disk(),
                     .variable = host::variable};
  if (site.platform == plan::Platform::macos) site.temporary_folder = "/private/tmp/vaultc";
  // A repository of dotfiles does not make the whole home folder a workspace.
  const auto is_too_wide = [&](const std::string& folder) {
    return is_within(site.home, folder) || folder == "/tmp";
  };
  const auto workspace_from = [&](const std::string& start) {
    const std::optional<std::string> work_tree = host::find_work_tree(*site.disk, start);
    return work_tree && !is_too_wide(*work_tree) ? *work_tree : start;
  };
  site.workspace = workspace_from(site.working_folder);
  const std::string project =
      options.project ? workspace_from(host::locate(*options.project).path) : site.workspace;
  // A folder of several repositories leaves each its own policy, unless it has one itself.
  const auto has_policy = [](const std::string& folder) {
    return !load::project_policy_files(folder).empty();
  };
  if (project != site.workspace && !is_too_wide(project) &&
      (!is_within(site.workspace, project) || has_policy(project) || !has_policy(site.workspace)))
    site.workspace = project;
  site.workspace_is_writable = !is_too_wide(site.workspace);
  if (options.workspace) settle_in(site, *options.workspace);
  return site;
}

compile::Site foreign_site(const Options& options) {
  return options.platform == plan::Platform::windows ? windows_site(options, find_site(options))
                                                     : find_site(options);
}

Engine::Engine(const Options& options)
    : site_(find_site(options)),
      discovered_(find_policy(options)),
      judge_(policy(), load::programs(), surroundings(options.unconfined)) {}

const Engine& Engine::lasting(const Options& options) {
  static std::optional<Engine> kept;
  return kept.emplace(options);
}

load::Discovered Engine::find_policy(const Options& options) {
  load::Discovered found =
      options.policies.empty()
          ? load::discover(site_.workspace, site_.home, options.trust, options.load)
          : load::Discovered{.loader = load::load_policy(options.policies, options.load)};
  if (options.project && options.policies.empty()) {
    const std::string visited =
        find_site({.home = options.home, .working_folder = site_.working_folder}).workspace;
    if (visited != site_.workspace) load::add_restrictions(found, visited);
  }
  if (options.is_hook)
    found.loader->add_embedded("private/hook.star", policy::Standing::protection);
  if (found.workspace && !options.workspace) settle_in(site_, *found.workspace);
  site_.protected_files = found.protected_files;
  // As named, so that a folder of policies, or a link to one, is protected too.
  for (const std::string& name : options.policies) {
    const std::string path = normal_path(name, host::current_folder());
    if (!is_within(site_.workspace, path) && !found.loader->policy().files.contains(path))
      site_.protected_files.push_back(path);
  }
  if (site_.platform == plan::Platform::windows) site_ = windows_site(options, site_);
  return found;
}

judge::Surroundings Engine::surroundings(bool unconfined) const {
  return {
      site_.workspace, site_.working_folder, site_.home,
      [this](const std::string& path, access::Access access, const policy::Conditions& conditions) {
        return judge_path(path, access, conditions);
      },
      unconfined};
}

policy::Conditions Engine::conditions_of(const std::vector<std::string>& command) const {
  return command.empty() ? policy::Conditions{} : judge_.command(command).conditions;
}

access::Ruling Engine::judge_path(const std::string& path, access::Access access,
                                  const policy::Conditions& conditions) const {
  constexpr std::size_t table_limit = 64;
  if (file_tables_.size() > table_limit) file_tables_.clear();
  const auto [table, is_new] = file_tables_.try_emplace(conditions);
  if (is_new)
    table->second =
        compile::file_table(policy(), load::base_profile(), site_, {.conditions = conditions})
            .files;
  return compile::judge_path(table->second, site_,
                             is_within(path, "~") ? site_.home + path.substr(1) : path, access);
}

access::Ruling Engine::judge_host(const std::string& endpoint,
                                  const policy::Conditions& conditions) const {
  const std::optional<access::Endpoint> parsed = access::Endpoint::parse(endpoint);
  if (!parsed)
    throw Error("usage", format_text("`{}` is not HOST:PORT", shorten(endpoint)),
                "write it as example.com:443 or [::1]:80");
  return hosts_under(policy(), conditions).decide(*parsed);
}

}  // namespace vaultc::engine
