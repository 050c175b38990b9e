#include <unistd.h>

#include "agents/codex_export.hpp"
#include "backends/bwrap/bwrap.hpp"
#include "backends/landlock/landlock.hpp"
#include "backends/nftables/nftables.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "backends/seccomp/seccomp.hpp"
#include "backends/windows/windows.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/plan_output.hpp"
#include "engine/engine.hpp"
#include "engine/policies/targets.hpp"
#include "host/files.hpp"

namespace vaultc::cli {
namespace {

using engine::Target;

std::string seccomp_artifact(const plan::Plan& plan, const Arguments& arguments) {
  seccomp::Options options;
  if (const auto name = arguments.value("arch"))
    options.architecture =
        name == "aarch64" ? access::Architecture::aarch64 : access::Architecture::x86_64;
  const seccomp::Code code = seccomp::compile(plan, options);
  if (!arguments.has("format")) {
    if (!arguments.has("output") && isatty(STDOUT_FILENO) != 0)
      throw_usage("raw BPF is not for a terminal", "give -o FILE, or --format text");
    return seccomp::to_bytes(code);
  }
  Json instructions = Json::array();
  for (const seccomp::Instruction& step : code)
    instructions.push_back(
        {static_cast<int>(step.opcode), step.if_true, step.if_false, step.operand});
  return arguments.wants_json() ? dump_json({{"version", 1}, {"instructions", instructions}}) + "\n"
                                : disassemble(code, options.architecture);
}

std::string bwrap_artifact(const plan::Plan& plan, const Arguments& arguments) {
  const std::vector<std::string> words = bwrap::arguments(plan, bwrap::mounts(plan));
  if (!std::ranges::all_of(words, is_utf8))
    throw Error(ErrorCode::encoding, "a path is not UTF-8, so JSON cannot hold it");
  return (arguments.value("format") == "text" ? shell_join(words) : dump_json(words, 2)) + "\n";
}

std::string make_artifact(Target target, const plan::Plan& plan, const policy::Policy& policy,
                          const Arguments& arguments) {
  const auto as_asked = [&](const std::string& text) {
    return arguments.wants_json() ? dump_json({{"version", 1}, {"text", text}}) + "\n" : text;
  };
  switch (target) {
    case Target::plan: break;
    case Target::seccomp: return seccomp_artifact(plan, arguments);
    case Target::landlock: return landlock::to_json(plan);
    case Target::bwrap: return bwrap_artifact(plan, arguments);
    case Target::nftables: return as_asked(nftables::compile(plan));
    case Target::seatbelt: return as_asked(seatbelt::compile(plan));
    case Target::windows: return windows::compile(plan);
    case Target::codex:
      return as_asked(agents::export_for_codex(policy, arguments.has("with-allows")).text);
  }
  return to_json(plan);
}

int compile_policy(const Arguments& arguments) {
  const std::optional<std::string> name = arguments.value("target");
  if (!name)
    throw_usage("say what to compile to",
                "give --target, with one of " + replace_all(engine::target_names, "|", ", "));
  const Target target = engine::target_named(*name);
  engine::Options options = engine_options(arguments);
  options.platform = platform_of(target);
  const engine::Engine engine(options);
  mention_trust(engine);
  const plan::Plan plan = engine.plan_for(arguments.command);
  const std::string artifact = make_artifact(target, plan, engine.policy(), arguments);
  print_error(to_text(own_fidelity(target, plan, engine.policy(), arguments.has("with-allows"))));

  const plan::FidelityReport missed =
      arguments.has("strict") ? unenforced(whole_fidelity(target, plan, engine.policy()))
                              : plan::FidelityReport{};
  for (const plan::RuleFidelity& line : missed)
    notify("no layer of this platform enforces " + line.rule->place());
  if (!missed.empty()) return 1;
  if (const auto file = arguments.value("output")) {
    host::replace_file(*file, artifact);
  } else {
    print(artifact);
  }
  return 0;
}

}  // namespace

Command compile_command() {
  return {
      .name = "compile",
      .summary = "write what one back end would apply",
      .usage = "[POLICY] --target T [-o FILE] [-- COMMAND...]",
      .details =
          "Reports on standard error how faithfully each rule is enforced: exact, "
          "stricter,\nsampled, at-launch or not-enforced. A command makes its `when` rules apply.",
      .options = {{"target", engine::target_names, "the back end"},
                  {"output", "FILE", "write here, not to standard output", 'o'},
                  {"strict", "", "exit with 1 if no layer of that platform enforces a rule"},
                  {"arch", "x86_64|aarch64", "for seccomp (default: this machine's)"},
                  {"with-allows", "", "for codex, where an allow means running unconfined"},
                  format_option,
                  workspace_option,
                  home_option},
      .example = "vaultc compile rules.star --target seatbelt -o profile.sb",
      .takes_command = true,
      .run = compile_policy};
}

}  // namespace vaultc::cli
