#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "engine/doctor/self_test.hpp"
#include "engine/hooks/guard_report.hpp"

namespace vaultc::cli {
namespace {

std::string_view wording_of(engine::Guarding::State state) {
  constexpr std::string_view words[] = {"NOT GUARDED here", "BLOCKED", "only partly guarded",
                                        "guarded"};
  return words[static_cast<int>(state)];
}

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
  Json guarded = Json::array();
  for (const engine::Guarding& found : engine::guard_report({}, host::own_program())) {
    guarded.push_back({{"agent", name_of(found.agent)},
                       {"state", name_of(found.state)},
                       {"guarded", found.state == engine::Guarding::State::guarded},
                       {"detail", found.detail},
                       {"remedy", found.remedy}});
    text += format_text("{}{:<10}{}: {}\n", guarded.size() == 1 ? "\n" : "", name_of(found.agent),
                        wording_of(found.state), printable(found.detail));
    if (!found.remedy.empty()) text += format_text("{:<10}fix: {}\n", "", printable(found.remedy));
  }
  print(arguments.wants_json() ? dump_json({{"layers", layers}, {"agents", guarded}}) + "\n"
                               : text);
  return std::ranges::all_of(probes, &exec::Probe::works) ? 0 : 1;
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "try each layer of the sandbox, and say which agents are guarded here",
          .usage = "",
          .details =
              "Gives a remedy for each layer that does not work, and for each installed agent that "
              "would\nnot be guarded if it were started in this folder. Exits with 0 if every "
              "layer works, else with 1.",
          .options = {format_option},
          .example = "vaultc doctor",
          .run = diagnose};
}

}  // namespace vaultc::cli
