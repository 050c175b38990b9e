#include "cli/manual.hpp"
#include "cli/output.hpp"

namespace vaultc::cli {
namespace {

int show_help(const Arguments& arguments) {
  if (const auto shell = arguments.value("completions")) {
    print(completions(*shell));
  } else if (arguments.has("man")) {
    print(manual_page());
  } else {
    print(arguments.operands.empty() ? overview() : help_for(find_command(arguments.operands[0])));
  }
  return 0;
}

}  // namespace

Command help_command() {
  return {.name = "help",
          .summary = "print help, the manual page or shell completions",
          .usage = "[COMMAND]",
          .details = "The packages install the manual page and the completions.",
          .options = {{"man", "", "print the manual page"},
                      {"completions", "bash|zsh|fish", "print completions for a shell"}},
          .example = "vaultc help run",
          .run = show_help};
}

}  // namespace vaultc::cli
