#include <unistd.h>

#include "agents/codex_export.hpp"
#include "backends/bwrap/bwrap.hpp"
#include "backends/landlock/landlock.hpp"
#include "backends/nftables/nftables.hpp"
#include "backends/recipe/run_grades.hpp"
#include "backends/seatbelt/seatbelt.hpp"
#include "backends/seccomp/seccomp.hpp"
#include "backends/windows/windows.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/targets.hpp"
#include "cli/verdict_output.hpp"
#include "engine/engine.hpp"
#include "host/files.hpp"

namespace vaultc::cli {
namespace {

struct Artifact {
  std::string content;
  plan::FidelityReport fidelity;
};

Artifact seccomp_artifact(const plan::Plan& plan, const Arguments& arguments) {
  seccomp::Options options;
  if (const auto name = arguments.value("arch"))
    options.architecture =
        name == "aarch64" ? access::Architecture::aarch64 : access::Architecture::x86_64;
  const seccomp::Code code = seccomp::compile(plan, options);
  if (!arguments.has("format")) {
    if (!arguments.has("output") && isatty(STDOUT_FILENO) != 0)
      throw_usage("raw BPF is not for a terminal", "give -o FILE, or --format text");
    return {seccomp::to_bytes(code), seccomp::fidelity(plan)};
  }
  Json instructions = Json::array();
  for (const seccomp::Instruction& step : code)
    instructions.push_back(
        {static_cast<int>(step.opcode), step.if_true, step.if_false, step.operand});
  return {arguments.wants_json()
              ? dump_json({{"version", 1}, {"instructions", instructions}}) + "\n"
              : disassemble(code, options.architecture),
          seccomp::fidelity(plan)};
}

Artifact make_artifact(const std::string& target, const plan::Plan& plan,
                       const engine::Engine& engine, const Arguments& arguments) {
  if (target == "seccomp") return seccomp_artifact(plan, arguments);
  if (target == "landlock") return {landlock::to_json(plan), landlock::fidelity(plan)};
  if (target == "nftables") return {nftables::compile(plan), nftables::fidelity(plan)};
  if (target == "seatbelt") return {seatbelt::compile(plan), seatbelt::fidelity(plan)};
  if (target == "windows") return {windows::compile(plan), windows::fidelity(plan)};
  if (target == "plan") return {to_json(plan), whole_fidelity(target, plan, engine.policy())};
  if (target == "codex")
    return {agents::export_for_codex(engine.policy(), arguments.has("with-allows")).text,
            whole_fidelity(target, plan, engine.policy(), arguments.has("with-allows"))};
  const std::vector<std::string> words = bwrap::arguments(plan, bwrap::mounts(plan));
  if (!std::ranges::all_of(words, is_utf8))
    throw Error(ErrorCode::encoding, "a path is not UTF-8, so JSON cannot hold it");
  return {(arguments.value("format") == "text" ? shell_join(words) : dump_json(words, 2)) + "\n",
          bwrap::fidelity(plan)};
}

int compile_policy(const Arguments& arguments) {
  const std::optional<std::string> target = arguments.value("target");
  if (!target)
    throw_usage("say what to compile to",
                "give --target, with one of " + replace_all(target_names, "|", ", "));
  engine::Options options = engine_options(arguments);
  options.platform = platform_of(*target);
  const engine::Engine engine(options);
  mention_trust(engine);
  const plan::Plan plan =
      compile::compile(engine.policy(), load::base_profile(), engine.context(),
                       {arguments.command, engine.conditions_of(arguments.command)});
  Artifact artifact = make_artifact(*target, plan, engine, arguments);
  if (arguments.wants_json() && is_listed("nftables seatbelt codex", *target))
    artifact.content = dump_json({{"version", 1}, {"text", artifact.content}}) + "\n";
  if (!is_listed("plan codex", *target))
    std::ranges::move(recipe::grade_run_rules(plan, std::nullopt),
                      std::back_inserter(artifact.fidelity));
  print_error(to_text(artifact.fidelity));

  const plan::FidelityReport missed =
      arguments.has("strict") ? unenforced(whole_fidelity(*target, plan, engine.policy()))
                              : plan::FidelityReport{};
  for (const plan::RuleFidelity& line : missed)
    notify("no layer of this platform enforces " + line.rule->place());
  if (!missed.empty()) return 1;
  if (const auto file = arguments.value("output")) {
    host::replace_file(*file, artifact.content);
  } else {
    print(artifact.content);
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
      .options = {{"target", target_names, "the back end"},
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
