#include "engine/policies/importing.hpp"

#include "base/json.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "lint/lint.hpp"
#include "load/loader.hpp"
#include "load/settings.hpp"

namespace vaultc::engine {
namespace {

void refuse_other_settings(OtherTool tool, const Json& settings, const std::string& file) {
  if (!settings.is_object())
    throw file_error(file, ErrorCode::bad_settings, "these settings are not an object");
  const auto refuse = [&](const char* fix) {
    throw file_error(file, ErrorCode::bad_settings, "these look like another tool's settings", fix);
  };
  if (tool == OtherTool::srt && settings.contains("permissions")) refuse("use `import claude`");
  if (tool == OtherTool::claude && settings.contains("filesystem")) refuse("use `import srt`");
}

agents::Imported rules_from_settings(OtherTool tool, const std::string& file) {
  const std::string text = host::read_file(file);
  const Json settings =
      tool == OtherTool::codex ? load::toml_as_json(Source(file, text)) : parse_json(text, file);
  refuse_other_settings(tool, settings, file);
  const agents::Origin origin{.home = host::home_folder(),
                              .working_folder = host::current_folder()};
  try {
    if (tool == OtherTool::codex) return agents::import_codex(settings, origin);
    if (tool == OtherTool::srt) return agents::import_srt(settings, origin);
    const bool is_users = parent_path(host::locate(file).path) ==
                          host::locate(child_path(origin.home, ".claude")).path;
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

}  // namespace

std::optional<OtherTool> other_tool_named(std::string_view name) {
  if (name == "claude") return OtherTool::claude;
  if (name == "codex") return OtherTool::codex;
  if (name == "srt") return OtherTool::srt;
  return std::nullopt;
}

void leave_out_rules_that_fail(agents::Imported& imported) {
  std::erase_if(imported.rules, [&](const std::string& rule) {
    try {
      load::load_text("imported", rule);
      return false;
    } catch (const Error& error) {
      const bool is_restriction = has_text(rule, "decision = ");
      imported.leave_out(rule, error.what(), is_restriction);
      return true;
    }
  });
}

agents::Imported import_settings(OtherTool tool, const std::string& file) {
  agents::Imported imported = rules_from_settings(tool, file);
  leave_out_rules_that_fail(imported);
  warn_of_shadowed_rules(imported);
  return imported;
}

void write_new_policy(const std::string& file, std::string_view text) {
  if (host::real_disk().status(file).kind != FileKind::missing)
    throw file_error(file, ErrorCode::file, "this exists, and `import` never overwrites a policy");
  host::make_folders(std::string(parent_path(normal_path(file, host::current_folder()))));
  host::replace_file(file, text);
}

}  // namespace vaultc::engine
