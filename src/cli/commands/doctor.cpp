#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "engine/self_test.hpp"

namespace vaultc::cli {
namespace {

int diagnose(const Arguments& arguments) {
  if (!arguments.operands.empty()) throw_usage("`doctor` takes no operand");
  const std::vector<exec::Probe> probes = engine::self_test();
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
