#include "base/json.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/project_setup.hpp"

namespace vaultc::cli {
namespace {

std::string setup_text(const engine::ProjectSetup& setup) {
  std::string text = setup.has_policy ? "kept the project's policy as it is\n" : "";
  for (const engine::ProjectSetup::File& file : setup.files) text += "wrote " + file.name + "\n";
  if (!setup.has_policy) text += "Read rules.star, then accept it with `vaultc trust`.\n";
  for (const std::string& remark : setup.remarks) text += remark + "\n";
  return text;
}

std::string setup_json(const engine::ProjectSetup& setup) {
  Json written = Json::array();
  for (const engine::ProjectSetup::File& file : setup.files) written.push_back(file.name);
  return dump_json({{"written", written}}) + "\n";
}

int initialise(const Arguments& arguments) {
  if (!arguments.operands.empty())
    throw_usage("`init` takes no operand", "name another project with --workspace");
  std::vector<agents::Agent> named;
  for (const std::string& name : arguments.values("agent"))
    named.push_back(agents::parse_agent(name).value());
  const engine::ProjectSetup setup =
      engine::plan_setup(engine_options(arguments), named, host::own_program());
  engine::write_setup(setup);
  print(arguments.wants_json() ? setup_json(setup) : setup_text(setup));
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
