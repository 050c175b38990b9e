#include <unistd.h>

#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "engine/policies/policy_search.hpp"
#include "load/loader.hpp"

namespace vaultc::cli {
namespace {

int evaluate_file(const Arguments& arguments) {
  if (arguments.operands.size() != 1) throw_usage("give one file");
  engine::vet_named_files(engine_options(arguments), arguments.operands);
  std::vector<std::string> lines;
  const bool is_terminal = isatty(STDOUT_FILENO) != 0;
  load::Loader loader({.print = [&](std::string_view text) {
    if (arguments.wants_json()) return void(lines.emplace_back(text));
    for (const std::string_view line : split(text, '\n'))
      print((is_terminal ? printable(line) : std::string(line)) + "\n");
  }});
  loader.add_file(arguments.operands[0]);
  if (arguments.wants_json()) print_json({{"printed", lines}});
  return 0;
}

}  // namespace

Command eval_command() {
  return {.name = "eval",
          .summary = "run a Starlark file",
          .usage = "FILE",
          .details = "`print` goes to standard output. Exits with 0, or with 2 for an error.",
          .options = {format_option},
          .example = "vaultc eval scratch.star",
          .run = evaluate_file};
}

}  // namespace vaultc::cli
