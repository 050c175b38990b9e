#include "engine/workspace.hpp"

#include "exec/common/executor.hpp"
#include "host/git.hpp"

namespace vaultc::engine {
namespace {

// A repository of dotfiles does not make the whole home folder a workspace.
bool is_too_wide(const std::string& folder, const compile::ProjectContext& context) {
  return is_within(context.home, folder) || folder == "/tmp";
}

std::string project_around(const std::string& folder, const compile::ProjectContext& context) {
  const std::optional<std::string> work_tree = host::find_work_tree(*context.disk, folder);
  return work_tree && !is_too_wide(*work_tree, context) ? *work_tree : folder;
}

// An accepted copy counts, or deleting the files would shed it.
bool has_policy(const std::string& project, const compile::ProjectContext& context) {
  return load::has_policy_files(project) || load::TrustRecord(project, context.home).exists();
}

// Between the project that was named and the one around the working folder.
std::string choose_project(const Options& options, const compile::ProjectContext& context) {
  std::string nearest = project_around(context.working_folder, context);
  if (!options.project) return nearest;
  std::string named = project_around(host::locate(*options.project).path, context);
  if (named == nearest || has_policy(named, context)) return named;
  // An agent that was started in the home folder works in whichever project it has entered.
  if (options.is_hook && is_too_wide(named, context)) return nearest;
  // A folder of several repositories leaves each its own policy.
  return is_within(nearest, named) && has_policy(nearest, context) ? nearest : named;
}

}  // namespace

void settle_in(compile::ProjectContext& context, const std::string& workspace) {
  context.workspace = host::locate(workspace).path;
  context.workspace_is_writable = true;
  if (!is_within(context.working_folder, context.workspace))
    context.working_folder = context.workspace;
}

compile::ProjectContext find_context(const Options& options) {
  const std::string home = options.home ? *options.home : options.environment.home_folder();
  compile::ProjectContext context{.platform = options.platform.value_or(exec::native_platform()),
                                  .home = host::locate(home).path,
                                  .working_folder = options.working_folder
                                                        ? host::locate(*options.working_folder).path
                                                        : host::current_folder(),
                                  .disk = &host::real_disk()};
  const auto environment = std::make_shared<const host::Environment>(options.environment);
  context.variable = [environment](std::string_view name) { return environment->value(name); };
  if (context.platform == plan::Platform::macos) context.temporary_folder = "/private/tmp/vaultc";
  context.workspace = choose_project(options, context);
  context.workspace_is_writable = !is_too_wide(context.workspace, context);
  if (options.workspace) settle_in(context, *options.workspace);
  return context;
}

compile::ProjectContext context_for_platform(const Options& options,
                                             const compile::ProjectContext& here) {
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

compile::ProjectContext foreign_context(const Options& options) {
  return context_for_platform(options, find_context(options));
}

std::optional<std::string> visited_project(const Options& options,
                                           const compile::ProjectContext& context) {
  if (!options.project) return std::nullopt;
  std::string nearest = project_around(context.working_folder, context);
  if (nearest == context.workspace) return std::nullopt;
  return nearest;
}

std::optional<std::string> users_temporary_folder(const Options& options,
                                                  const compile::ProjectContext& context) {
  const std::optional<std::string> value = options.environment.value("TMPDIR");
  if (!value || !is_absolute(*value)) return std::nullopt;
  std::string folder = host::resolve(*context.disk, *value).path;
  if (is_too_wide(folder, context)) return std::nullopt;
  return folder;
}

}  // namespace vaultc::engine
