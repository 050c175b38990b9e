#pragma once

// A subcommand is one file in `commands/`: `NAME.cpp` defines `Command NAME_command()`. Parsing,
// `--help`, the manual page and the completions are all made from that description.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vaultc::engine {
struct Options;
}

namespace vaultc::cli {

struct Option {
  const char* name = "";         // without dashes
  std::string_view placeholder;  // for its value; empty for a flag. "a|b" lists the only values
  std::string_view help;
  char letter = 0;
};

inline constexpr Option format_option = {"format", "text|json", "how to print the result"};
inline constexpr Option workspace_option = {
    "workspace", "DIR", "the project (default: the Git work tree, else the current folder)"};
inline constexpr Option home_option = {"home", "DIR", "what `~` means (default: $HOME)"};

struct Arguments {
  std::vector<std::pair<std::string_view, std::string>> options;  // in the order given
  std::vector<std::string> operands;                              // before `--`
  std::vector<std::string> command;                               // after it
  // For a call from inside a confined agent's sandbox. No argument may change these.
  const engine::Options* settled = nullptr;

  bool has(std::string_view option) const;
  std::optional<std::string> value(std::string_view option) const;  // the last given
  std::vector<std::string> values(std::string_view option) const;
  bool wants_json() const { return value("format") == "json"; }
};

struct Command {
  std::string_view name;
  std::string_view summary;
  std::string_view usage;  // what follows "vaultc NAME"; one form a line
  std::string_view details;
  std::vector<Option> options;
  std::string_view example;
  // The exit code when `run` throws, or the arguments are wrong; `main` prints the diagnostic.
  int error_status = 2;
  bool takes_command = false;  // after `--`
  // Codex's way: after this many operands, the first word that is no option starts the command.
  std::optional<std::size_t> command_starts_at;
  int (*run)(const Arguments&) = nullptr;
};

Command check_command();
Command run_command();
Command session_command();
Command undo_command();
Command allow_command();
Command agent_command();
Command log_command();
Command learn_command();
Command compile_command();
Command lint_command();
Command fmt_command();
Command lsp_command();
Command test_command();
Command diff_command();
Command eval_command();
Command execpolicy_command();
Command hook_command();
Command judged_command();
Command asked_command();
Command init_command();
Command trust_command();
Command import_command();
Command doctor_command();
Command help_command();

std::vector<Command> all_commands();
// Throws an Error with the code "usage" if there is none.
Command find_command(std::string_view name);

// The whole program: gives the exit code.
int dispatch(std::span<char*> words);
// The same for the words, after the program's name, that a confined agent's vaultc has handed out.
int dispatch_relayed(const std::vector<std::string>& words, const engine::Options& settled);

// Throws an Error with the code "usage".
Arguments parse_arguments(const Command& command, std::span<char*> words);
[[noreturn]] void throw_usage(std::string message, std::string fix = {});

}  // namespace vaultc::cli
