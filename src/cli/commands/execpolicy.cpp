#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "host/environment.hpp"
#include "load/loader.hpp"
#include "policy/codex_match.hpp"

namespace vaultc::cli {
namespace {

Json codex_answer(const std::vector<policy::CodexMatch>& matches) {
  Json answer = {{"matchedRules", Json::array()}};
  for (const policy::CodexMatch& match : matches) {
    Json entry = {{"matchedPrefix", match.prefix}, {"decision", name_of(match.rule->decision)}};
    if (!match.resolved_program.empty()) entry["resolvedProgram"] = match.resolved_program;
    if (!match.rule->justification.empty()) entry["justification"] = match.rule->justification;
    answer["matchedRules"].push_back({{"prefixRuleMatch", entry}});
  }
  if (const auto decision = policy::decision_of(matches)) answer["decision"] = name_of(*decision);
  return answer;
}

int check_as_codex(const Arguments& arguments) {
  if (arguments.operands != std::vector<std::string>{"check"} || !arguments.has("rules") ||
      arguments.command.empty()) {
    throw_usage("give `check`, at least one --rules FILE, and a command");
  }
  if (!std::ranges::all_of(arguments.command, is_utf8)) throw_usage("an argument is not UTF-8");
  const std::string home = host::variable("HOME").value_or("/");
  // Freeing it would only cost time.
  load::Loader& loader =
      *std::make_unique<load::Loader>(load::LoadOptions{.as_codex = true, .home = home}).release();
  try {
    for (const std::string& file : arguments.values("rules")) loader.add_file(file);
  } catch (const Error& error) {
    report(error.diagnostic());
    return 1;
  }
  const auto matches =
      match_as_codex(loader.policy().commands, loader.policy().executables, arguments.command,
                     arguments.has("resolve-host-executables") ? host::current_folder() : "", home);
  print(dump_json(codex_answer(matches), arguments.has("pretty") ? 2 : -1) + "\n");
  return 0;
}

}  // namespace

Command execpolicy_command() {
  return {.name = "execpolicy",
          .summary = "answer exactly as `codex execpolicy check` does",
          .usage = "check -r FILE [--] COMMAND...",
          .details =
              "Matches word for word, as Codex does; `check` is the one that sees through "
              "spellings.\nExits with 0 whatever the decision, 1 for a bad file and 2 for bad "
              "arguments.",
          .options = {{"rules", "FILE", "a rules file; may be repeated", 'r'},
                      {"pretty", "", "indent the JSON"},
                      {"resolve-host-executables", "", "try the program's base name too"},
                      {"config", "KEY=VALUE", "ignored", 'c'},
                      {"enable", "FEATURE", "ignored"},
                      {"disable", "FEATURE", "ignored"}},
          .example = "vaultc execpolicy check -r default.rules -- git push",
          .takes_command = true,
          .command_starts_at = 1,
          .run = check_as_codex};
}

}  // namespace vaultc::cli
