#include "engine/workspace.hpp"

#include "exec/common/executor.hpp"
#include "host/git.hpp"

namespace vaultc::engine {
namespace {

// A repository of dotfiles does not make the whole home folder a workspace.
bool is_too_wide(const std::string& folder, const compile::Site& site) {
  return is_within(site.home, folder) || folder == "/tmp";
}

std::string project_around(const std::string& folder, const compile::Site& site) {
  const std::optional<std::string> work_tree = host::find_work_tree(*site.disk, folder);
  return work_tree && !is_too_wide(*work_tree, site) ? *work_tree : folder;
}

// An accepted copy counts, or deleting the files would shed it.
bool has_policy(const std::string& project, const compile::Site& site) {
  return load::has_policy_files(project) || load::TrustRecord(project, site.home).exists();
}

// Between the project that was named and the one around the working folder.
std::string choose_project(const Options& options, const compile::Site& site) {
  std::string nearest = project_around(site.working_folder, site);
  if (!options.project) return nearest;
  std::string named = project_around(host::locate(*options.project).path, site);
  if (named == nearest || has_policy(named, site)) return named;
  // An agent that was started in the home folder works in whichever project it has entered.
  if (options.is_hook && is_too_wide(named, site)) return nearest;
  // A folder of several repositories leaves each its own policy.
  return is_within(nearest, named) && has_policy(nearest, site) ? nearest : named;
}

}  // namespace

void settle_in(compile::Site& site, const std::string& workspace) {
  site.workspace = host::locate(workspace).path;
  site.workspace_is_writable = true;
  if (!is_within(site.working_folder, site.workspace)) site.working_folder = site.workspace;
}

compile::Site find_site(const Options& options) {
  const std::string home = options.home ? *options.home : options.environment.home_folder();
  compile::Site site{.platform = options.platform.value_or(exec::native_platform()),
                     .home = host::locate(home).path,
                     .working_folder = options.working_folder
                                           ? host::locate(*options.working_folder).path
                                           : host::current_folder(),
                     .disk = &host::real_disk()};
  const auto environment = std::make_shared<const host::Environment>(options.environment);
  site.variable = [environment](std::string_view name) { return environment->value(name); };
  if (site.platform == plan::Platform::macos) site.temporary_folder = "/private/tmp/vaultc";
  site.workspace = choose_project(options, site);
  site.workspace_is_writable = !is_too_wide(site.workspace, site);
  if (options.workspace) settle_in(site, *options.workspace);
  return site;
}

compile::Site site_for_platform(const Options& options, const compile::Site& here) {
  if (here.platform != plan::Platform::windows) return here;
  // A POSIX path is put on drive C.
  const auto on_windows = [](const std::string& path) {
    return normal_path(path, "C:/", PathStyle::windows);
  };
  const bool names_windows_folder =
      options.workspace && is_absolute(*options.workspace, PathStyle::windows);
  const std::string home = on_windows(options.home.value_or(here.home));
  const std::string workspace =
      on_windows(names_windows_folder ? *options.workspace : here.workspace);
  return {.platform = plan::Platform::windows,
          .workspace = workspace,
          .home = home,
          .working_folder = workspace,
          .temporary_folder = child_path(home, "AppData/Local/Temp/vaultc"),
          .variable = here.variable};
}

compile::Site foreign_site(const Options& options) {
  return site_for_platform(options, find_site(options));
}

std::optional<std::string> visited_project(const Options& options, const compile::Site& site) {
  if (!options.project) return std::nullopt;
  std::string nearest = project_around(site.working_folder, site);
  if (nearest == site.workspace) return std::nullopt;
  return nearest;
}

std::optional<std::string> users_temporary_folder(const Options& options,
                                                  const compile::Site& site) {
  const std::optional<std::string> value = options.environment.value("TMPDIR");
  if (!value || !is_absolute(*value)) return std::nullopt;
  std::string folder = host::resolve(*site.disk, *value).path;
  if (is_too_wide(folder, site)) return std::nullopt;
  return folder;
}

}  // namespace vaultc::engine
