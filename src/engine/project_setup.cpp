#include "engine/project_setup.hpp"

#include "agents/registration.hpp"
#include "engine/starter_policy.hpp"
#include "engine/workspace.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::engine {
namespace {

// Settings are often shared, so the bare name is better where it finds this very program.
std::string name_in_settings(const std::string& program) {
  const std::optional<std::string> found = host::find_program("vaultc", host::system_path);
  return found && host::locate(*found).path == program ? "vaultc" : program;
}

void add_hook(ProjectSetup& setup, agents::Agent agent, const std::string& program) {
  const std::string name(agents::settings_file(agent));
  const std::string path = child_path(setup.project, name);
  // A link would have an error quote some other file, and the hook written into it.
  const host::Resolved found = host::locate(path);
  if (!is_within(found.path, setup.project))
    throw file_error(path, "file", "this leads outside the project");
  const std::string settings = host::read_file_if_present(path).value_or("");
  if (std::optional<std::string> text = agents::with_hook(agent, settings, path, program)) {
    setup.files.push_back({.name = name, .content = std::move(*text)});
  } else {
    setup.remarks.push_back("the hook is already in " + name);
  }
  std::ranges::move(agents::cautions_for(agent, settings), std::back_inserter(setup.remarks));
}

}  // namespace

ProjectSetup plan_setup(const Options& options, std::span<const agents::Agent> agents,
                        const std::string& program) {
  const compile::Site site = find_site(options);
  if (!site.workspace_is_writable)
    throw Error("usage", "this folder is not a project", "change to one, or give --workspace");
  ProjectSetup setup{.project = site.workspace,
                     .has_policy = !load::project_policy_files(site.workspace).empty()};
  if (!setup.has_policy)
    setup.files.push_back({.name = "rules.star", .content = starter_policy(site)});
  for (const agents::Agent agent : agents) add_hook(setup, agent, name_in_settings(program));
  return setup;
}

void write_setup(const ProjectSetup& setup) {
  for (const ProjectSetup::File& file : setup.files) {
    const std::string path = child_path(setup.project, file.name);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, file.content);
  }
}

}  // namespace vaultc::engine
