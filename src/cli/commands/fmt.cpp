#include <sys/stat.h>
#include <unistd.h>

#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "editor/format/format.hpp"
#include "engine/policies/policy_search.hpp"
#include "host/files.hpp"

namespace vaultc::cli {
namespace {

// As exit codes, from best to worst.
enum class Tidiness : std::uint8_t { formatted, unformatted, broken };

constexpr std::string_view standard_input = "-";
constexpr const char* input_name = "<stdin>";

// A terminal is not, and neither is the /dev/null of a script or of CI.
bool is_input_given() {
  struct stat status {};
  return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

std::string read_standard_input() {
  std::optional<std::string> text = read_all(STDIN_FILENO, load::source_size_limit);
  if (!text) throw Error(ErrorCode::limit, "standard input is larger than 32 MiB");
  return std::move(*text);
}

std::vector<std::string> files_to_format(const Arguments& arguments) {
  if (!arguments.operands.empty()) return load::policy_files(arguments.operands);
  std::vector<std::string> files = engine::vetted_project_files(engine_options(arguments));
  if (files.empty())
    throw_usage("this project has no policy to format", "name a file, or run `vaultc init`");
  return files;
}

Source read_to_format(const std::string& name, const Arguments& arguments) {
  if (name == standard_input) return {input_name, read_standard_input()};
  return {name, engine::read_named_file(engine_options(arguments), name)};
}

Tidiness format_source(const std::string& name, const Source& source, const Arguments& arguments) {
  const editor::Formatted formatted = editor::format(source);
  for (const Diagnostic& error : formatted.errors) report(error);
  if (!formatted.text) return Tidiness::broken;
  const bool differs = *formatted.text != source.text();
  if (arguments.has("check")) {
    if (differs) print(printable(source.name()) + " is not formatted\n");
    return differs ? Tidiness::unformatted : Tidiness::formatted;
  }
  if (name == standard_input || host::locate(name).kind != FileKind::file) {
    print(*formatted.text);
  } else if (differs) {
    host::replace_file(name, *formatted.text);
  }
  return Tidiness::formatted;
}

int format_files(const Arguments& arguments) {
  if (arguments.operands.empty() && is_input_given()) {
    const Source input(input_name, read_standard_input());
    // Some CI runners give each step an empty pipe, and a check of that would always pass.
    if (!input.text().empty() || !arguments.has("check"))
      return static_cast<int>(format_source(std::string(standard_input), input, arguments));
  }
  Tidiness worst = Tidiness::formatted;
  for (const std::string& name : files_to_format(arguments)) {
    try {
      worst = std::max(worst, format_source(name, read_to_format(name, arguments), arguments));
    } catch (const Error& error) {
      report(error.diagnostic());
      worst = Tidiness::broken;
    }
  }
  return static_cast<int>(worst);
}

}  // namespace

Command fmt_command() {
  return {.name = "fmt",
          .summary = "lay policy files out in one style",
          .usage = "[--check] [FILE...]",
          .details =
              "`-` or a pipe is formatted to standard output; with neither, the project's policy "
              "is.\nExits with 0, 1 if --check finds a file to change, or 2 if one does not parse.",
          .options = {{"check", "", "change nothing, and list the files that would change"},
                      workspace_option,
                      home_option},
          .example = "vaultc fmt rules.star",
          .run = format_files};
}

}  // namespace vaultc::cli
