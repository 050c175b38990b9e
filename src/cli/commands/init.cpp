#include "agents/registration.hpp"
#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/starter_policy.hpp"
#include "engine/engine.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

// Settings are often shared, so the bare name is better where it finds this very program.
std::string own_name() {
  const std::optional<std::string> found = host::find_program("vaultc", host::system_path);
  return found && host::locate(*found).path == host::own_program() ? "vaultc" : host::own_program();
}

int initialise(const Arguments& arguments) {
  if (!arguments.operands.empty())
    throw_usage("`init` takes no operand", "name another project with --workspace");
  const compile::Site site = engine::find_site(engine_options(arguments));
  if (!site.workspace_is_writable)
    throw_usage("this folder is not a project", "change to one, or give --workspace");

  // Everything is worked out first, so that bad settings leave nothing half done.
  std::vector<std::pair<std::string, std::string>> files;
  std::string remarks;
  const bool has_policy = !load::project_policy_files(site.workspace).empty();
  if (!has_policy) files.emplace_back("rules.star", starter_policy(site));
  for (const std::string& name : arguments.values("agent")) {
    const agents::Agent agent = agents::parse_agent(name).value();
    const std::string file(agents::settings_file(agent));
    const std::string path = child_path(site.workspace, file);
    if (!is_within(host::locate(path).path, site.workspace))
      throw file_error(path, "file", "this leads outside the project");
    const std::string settings = host::read_file_if_present(path).value_or("");
    std::optional<std::string> text = agents::with_hook(agent, settings, path, own_name());
    if (!text) remarks += "the hook is already in " + file + "\n";
    if (text) files.emplace_back(file, std::move(*text));
    for (const std::string& caution : agents::cautions_for(agent, settings))
      remarks += caution + "\n";
  }

  Json written = Json::array();
  std::string text = has_policy ? "kept the project's policy as it is\n" : "";
  for (const auto& [file, content] : files) {
    const std::string path = child_path(site.workspace, file);
    host::make_folders(std::string(parent_path(path)));
    host::replace_file(path, content);
    written.push_back(file);
    text += "wrote " + file + "\n";
  }
  if (!has_policy) text += "Read rules.star, then accept it with `vaultc trust`.\n";
  print(arguments.wants_json() ? dump_json({{"written", written}}) + "\n" : text + remarks);
  return 0;
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "write a first policy, and register an agent's hook",
          .usage = "[--agent NAME]",
          .details =
              "Finds the project's toolchains and asks each which registry it is set up for. It "
              "never\noverwrites a policy, and keeps the rest of an agent's settings.",
          .options = {{"agent", "claude|codex|gemini|cursor", "register the hook; may be repeated"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc init --agent claude",
          .run = initialise};
}

}  // namespace vaultc::cli
