#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/init/project_setup.hpp"

namespace vaultc::cli {
namespace {

std::string setup_text(const engine::ProjectSetup& setup, engine::Scope scope) {
  std::string text;
  if (setup.has_policy)
    text = scope == engine::Scope::user ? "kept your own policy as it is\n"
                                        : "kept the project's policy as it is\n";
  for (const engine::ProjectSetup::File& file : setup.files)
    text += "wrote " + printable(file.name) + "\n";
  for (const std::string& remark : setup.remarks) text += printable(remark) + "\n";
  return text;
}

std::string setup_json(const engine::ProjectSetup& setup) {
  Json written = Json::array();
  for (const engine::ProjectSetup::File& file : setup.files) written.push_back(file.name);
  return dump_json({{"written", written}, {"remarks", setup.remarks}}) + "\n";
}

int initialise(const Arguments& arguments) {
  if (!arguments.operands.empty())
    throw_usage("`init` takes no operand", "name another project with --workspace");
  engine::SetupWishes wishes{
      .scope = arguments.has("user") ? engine::Scope::user : engine::Scope::project,
      .posture = arguments.value("posture"),
      .program = host::own_program()};
  for (const std::string& name : arguments.values("agent"))
    wishes.agents.push_back(agents::parse_agent(name).value());
  const engine::ProjectSetup setup = engine::plan_setup(engine_options(arguments), wishes);
  engine::write_setup(setup);
  print(arguments.wants_json() ? setup_json(setup) : setup_text(setup, wishes.scope));
  return 0;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "write a first policy, and set an agent up to work under it",
      .usage = "[--agent NAME] [--user] [--posture NAME]",
      .details =
          "Finds the project's toolchains and asks each which registry it is set up for. It "
          "never\noverwrites a policy, and keeps the rest of an agent's settings. The posture "
          "is permissive\nif every named agent's commands are confined, and otherwise cautious.",
      .options = {{"agent", "claude|codex|gemini|cursor|opencode|copilot",
                   "register the hook; may be repeated"},
                  {"user", "", "do it for every project, in your own settings"},
                  {"posture", "permissive|autonomous|cautious|paranoid",
                   "what a new policy starts from"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc init --agent claude",
      .run = initialise};
}

}  // namespace vaultc::cli
