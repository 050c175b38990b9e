#include "agents/import.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "lint/lint.hpp"
#include "load/loader.hpp"
#include "load/settings.hpp"

namespace vaultc::cli {
namespace {

agents::Imported read_settings(const std::string& kind, const std::string& file) {
  const std::string text = host::read_file(file);
  const Json settings =
      kind == "codex" ? load::toml_as_json(Source(file, text)) : parse_json(text, file);
  try {
    if (!settings.is_object())
      throw file_error(file, ErrorCode::bad_settings, "these settings are not an object");
    if (kind == "srt" ? settings.contains("permissions")
                      : kind == "claude" && settings.contains("filesystem"))
      throw file_error(file, ErrorCode::bad_settings, "these look like another tool's settings",
                       kind == "srt" ? "use `import claude`" : "use `import srt`");
    const agents::Origin origin{host::home_folder(), host::current_folder()};
    if (kind != "claude")
      return kind == "codex" ? agents::import_codex(settings, origin)
                             : agents::import_srt(settings, origin);
    const bool is_users = parent_path(host::locate(file).path) ==
                          host::locate(child_path(host::home_folder(), ".claude")).path;
    return agents::import_claude(settings, is_users ? "~/.claude" : ".");
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    throw file_error(
        file, ErrorCode::bad_settings,
        "a setting has the wrong form: " + std::string(reason.substr(reason.find("] ") + 2)));
  }
}

// A rule that a stricter one cancels may be as it was there, or may come of how widely a
// restriction matches here. Either way the user must hear of it.
void warn_of_shadowed_rules(agents::Imported& imported) {
  const auto loaded = load::load_text("imported", join(imported.rules, "\n"));
  const std::string here = host::current_folder();
  const lint::Settings settings{
      .context = {.workspace = here, .home = host::home_folder(), .working_folder = here}};
  for (const lint::Finding& finding : lint::lint_loaded(*loaded, settings)) {
    if (finding.cover.empty()) continue;
    const std::string& rule = imported.rules.at(finding.diagnostic.location.line - 1);
    imported.warnings.push_back(shorten(rule) + " has no effect, because of " +
                                shorten(finding.cover));
  }
}

int import_settings(const Arguments& arguments) {
  if (arguments.operands.size() != 2 || !is_listed("claude codex srt", arguments.operands[0]))
    throw_usage("give claude, codex or srt, and then a file");
  agents::Imported imported = read_settings(arguments.operands[0], arguments.operands[1]);
  // Each rule is tried alone, so that one which does not load is listed and the rest are kept.
  std::erase_if(imported.rules, [&](const std::string& rule) {
    try {
      load::load_text("imported", rule);
      return false;
    } catch (const Error& error) {
      imported.leave_out(rule, error.what(), has_text(rule, "decision = "));
      return true;
    }
  });
  warn_of_shadowed_rules(imported);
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
  if (file && host::real_disk().status(*file).kind != FileKind::missing)
    throw file_error(*file, ErrorCode::file, "this exists, and `import` never overwrites a policy");
  if (file)
    host::make_folders(std::string(parent_path(normal_path(*file, host::current_folder()))));
  if (file) host::replace_file(*file, text);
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
          .run = import_settings};
}

}  // namespace vaultc::cli
