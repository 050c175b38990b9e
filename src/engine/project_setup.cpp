#include "engine/project_setup.hpp"

#include "agents/registration.hpp"
#include "engine/policy_search.hpp"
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

std::string read_agents_settings(const Options& options, const std::string& path,
                                 const std::string& project) {
  const host::Resolved found = host::locate(path);
  if (!is_within(found.path, project))
    throw file_error(path, ErrorCode::file, "this leads outside the project");
  // An error quotes the file, which a link could make one that is hidden.
  const bool has_other_name = !found.links.empty() || host::real_disk().status(path).names > 1;
  if (found.kind == FileKind::file && has_other_name) return read_project_file(options, path);
  return host::read_file_if_present(path).value_or("");
}

void add_hook(const Options& options, agents::Agent agent, const std::string& program,
              ProjectSetup& setup) {
  const std::string name(agents::settings_file(agent));
  const std::string path = child_path(setup.project, name);
  const std::string settings = read_agents_settings(options, path, setup.project);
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
  const compile::ProjectContext context = find_context(options);
  if (!context.workspace_is_writable)
    throw Error(ErrorCode::usage, "this folder is not a project",
                "change to one, or give --workspace");
  ProjectSetup setup{.project = context.workspace,
                     .has_policy = !load::project_policy_files(context.workspace).empty()};
  if (!setup.has_policy)
    setup.files.push_back({.name = "rules.star", .content = starter_policy(context)});
  for (const agents::Agent agent : agents)
    add_hook(options, agent, name_in_settings(program), setup);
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
