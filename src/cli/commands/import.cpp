#include <algorithm>

#include "base/json.hpp"
#include "base/path.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "engine/policies/importing.hpp"

namespace vaultc::cli {
namespace {

int import_file(const Arguments& arguments) {
  const std::optional<engine::OtherTool> tool =
      arguments.operands.size() == 2 ? engine::other_tool_named(arguments.operands[0])
                                     : std::nullopt;
  if (!tool) throw_usage("give claude, codex or srt, and then a file");
  const agents::Imported imported = engine::import_settings(*tool, arguments.operands[1]);
  const std::string text = imported.to_starlark(base_name(arguments.operands[1]));
  Json omitted = Json::array();
  for (const agents::Omission& omission : imported.omissions) {
    omitted.push_back({{"setting", omission.setting},
                       {"reason", omission.reason},
                       {"restriction", omission.is_restriction}});
    notify(omission.text());
  }
  for (const std::string& warning : imported.warnings) notify("WARNING: " + warning);
  const std::optional<std::string> file = arguments.value("output");
  if (file) engine::write_new_policy(*file, text);
  if (arguments.wants_json())
    print_json({{"policy", text}, {"omitted", omitted}, {"warnings", imported.warnings}});
  if (!file && !arguments.wants_json()) print(text);
  return std::ranges::any_of(imported.omissions, &agents::Omission::is_restriction) ? 1 : 0;
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .summary = "turn another tool's settings into rules",
          .usage = "claude|codex|srt FILE",
          .details =
              "Reads Claude Code's settings.json, Codex's TOML or sandbox-runtime's settings, and "
              "lists\nwhat it cannot carry over. Exits with 1 if that includes a restriction.",
          .options = {{"output", "FILE", "write a new file, not to standard output", 'o'},
                      format_option},
          .example = "vaultc import claude .claude/settings.json -o .vault/claude.star",
          .run = import_file};
}

}  // namespace vaultc::cli
