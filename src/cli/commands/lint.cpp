#include "lint/lint.hpp"

#include <unistd.h>

#include <set>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/sarif.hpp"
#include "engine/policies/lint_settings.hpp"
#include "engine/policies/policy_search.hpp"
#include "engine/policies/targets.hpp"
#include "host/files.hpp"
#include "host/terminal.hpp"
#include "lint/fix.hpp"

namespace vaultc::cli {
namespace {

void show_findings(const std::vector<lint::Finding>& findings, const Arguments& arguments) {
  const bool colour = host::wants_colour(STDOUT_FILENO);
  Json list = Json::array();
  for (const lint::Finding& finding : findings) {
    if (arguments.wants_json()) {
      list.emplace_back(to_json(finding.diagnostic))["example"] =
          finding.example.empty() ? Json() : Json(finding.example);
    } else {
      print(render(finding.diagnostic, colour) +
            (finding.example.empty()
                 ? ""
                 : "  example: " + printable(shorten(shell_join(finding.example))) + "\n"));
    }
  }
  if (arguments.wants_json()) print_json({{"findings", list}});
}

int lint_files(const Arguments& arguments) {
  const engine::Options options = engine_options(arguments);
  const lint::Settings settings = engine::lint_settings(options, arguments.value("target"));
  const std::vector<std::string> files = engine::vetted_files(options, arguments.operands);
  if (files.empty() && arguments.operands.empty())
    throw_usage("this project has no policy to lint", "name a file, or run `vaultc init`");
  std::vector<lint::Finding> findings;
  std::set<std::string> seen;  // a module may be loaded by several of the files
  for (const std::string& file : files) {
    if (::access(file.c_str(), R_OK) != 0)
      throw file_error(file, ErrorCode::file, "this is not a file or folder that can be read");
    if (arguments.has("fix")) {
      if (const std::size_t count = lint::fix_file(file, settings))
        notify(format_text("{}: fixed {}", file, count));
    }
    for (lint::Finding& finding : lint::lint_file(file, settings)) {
      const Diagnostic& found = finding.diagnostic;
      if (seen.insert(format_text("{}:{}:{} {}", found.location.file, found.location.line,
                                  found.location.column, name_of(found.code)))
              .second)
        findings.push_back(std::move(finding));
    }
  }
  if (arguments.value("format") == "sarif") {
    print(to_sarif(findings, settings.context.workspace));
  } else {
    show_findings(findings, arguments);
  }
  const auto counts = [&](const lint::Finding& finding) {
    return arguments.has("strict") || finding.diagnostic.severity != Severity::note;
  };
  return std::ranges::any_of(findings, counts) ? 1 : 0;
}

}  // namespace

Command lint_command() {
  return {
      .name = "lint",
      .summary = "find rules that look right and are wrong",
      .usage = "[FILE...] [--fix] [--strict]",
      .details =
          "Each file is judged by itself. `# vaultc: ignore[CODE]` on a line suppresses a "
          "finding.\nExits with 0 if clean or there are only notes, 1 for other findings, and "
          "2 if it cannot run.",
      .options = {{"fix", "", "make the edits that change no decision"},
                  {"strict", "", "exit with 1 for notes too"},
                  {"target", engine::target_names, "also find what that platform cannot enforce"},
                  {"format", "text|json|sarif", "how to print the findings"},
                  workspace_option,
                  home_option},
      .example = "vaultc lint rules.star",
      .run = lint_files};
}

}  // namespace vaultc::cli
