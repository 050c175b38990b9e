#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/context.hpp"
#include "cli/output.hpp"
#include "exec/common/preparation.hpp"
#include "host/files.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

// A whole launch, with a made-up home and workspace.
exec::Probe try_sandbox() {
  constexpr const char* script =
      R"(exec 2>/dev/null; : >inside || exit 11; read -r key <"$0/.ssh/key" && exit 12; (: >"$0/outside") && exit 13; exit 10)";
  constexpr const char* outcomes[] = {
      "a command wrote its workspace, and could neither write outside it nor read a made-up key",
      "a command could not write its workspace", "a command read a made-up key",
      "a command wrote outside its workspace"};
  const exec::PrivateFolder home;
  const std::string workspace = child_path(home.path(), "project");
  host::make_folders(workspace);
  host::make_folders(child_path(home.path(), ".ssh"));
  host::replace_file(child_path(home.path(), ".ssh/key"), "made up\n");
  compile::Site site = find_site({.workspace = workspace, .home = home.path()});
  try {
    const int status = exec::launch({.make_plan = [&](const std::string& temporary) {
      site.temporary_folder = temporary;
      return compile::compile({}, load::base_profile(), site,
                              {.command = {"/bin/sh", "-c", script, home.path()}});
    }});
    const auto outcome = static_cast<std::size_t>(host::exit_code_of(status) - 10);
    return {"sandbox", outcome == 0,
            outcome < std::size(outcomes) ? outcomes[outcome] : "a command could not start"};
  } catch (const Error& error) {
    return {"sandbox", false, error.what()};
  }
}

int diagnose(const Arguments& arguments) {
  if (!arguments.operands.empty()) throw_usage("`doctor` takes no operand");
  std::vector<exec::Probe> probes = exec::probe();
  probes.push_back(try_sandbox());
  Json layers = Json::array();
  std::string text;
  for (const exec::Probe& probe : probes) {
    layers.push_back({{"layer", probe.layer},
                      {"works", probe.works},
                      {"detail", probe.detail},
                      {"remedy", probe.remedy}});
    text += format_text("{:<7}{:<13}{}\n", probe.works ? "ok" : "FAILS", probe.layer,
                        printable(probe.detail));
    if (!probe.remedy.empty()) text += format_text("{:<20}fix: {}\n", "", probe.remedy);
  }
  print(arguments.wants_json() ? dump_json({{"layers", layers}}) + "\n" : text);
  return std::ranges::all_of(probes, &exec::Probe::works) ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {
      .name = "doctor",
      .summary = "try each layer of the sandbox on this machine",
      .usage = "",
      .details =
          "Gives a remedy for each layer that does not work. Exits with 0 if all do, else with 1.",
      .options = {format_option},
      .example = "vaultc doctor",
      .run = diagnose};
}

}  // namespace vaultc::cli
