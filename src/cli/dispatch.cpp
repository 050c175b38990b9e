#include <fcntl.h>
#include <unistd.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/manual.hpp"
#include "cli/output.hpp"
#include "engine/agent/relaying.hpp"
#include "host/process.hpp"

namespace vaultc::cli {
namespace {

// Or the next file that we open would be taken for that stream.
void fill_closed_streams() {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int run_named(std::span<char*> words, const engine::Options* settled, int& error_status,
              bool& wants_json) {
  const std::string_view name = words.size() > 1 ? words[1] : "";
  if (name == "--version" || name == "--help" || name == "-h") {
    print(name == "--version" ? "vaultc " VAULTC_VERSION "\n" : overview());
    return 0;
  }
  if (name.empty()) {
    print_error(overview());
    return error_status;
  }
  const Command command = find_command(name);
  error_status = command.error_status;
  if (settled == nullptr) {
    if (const std::optional<int> status = engine::hand_out_if_relayed(words.subspan(1)))
      return *status;
  }
  Arguments arguments = parse_arguments(command, words.subspan(1));
  arguments.settled = settled;
  wants_json = arguments.wants_json() && name != "run" && name != "hook";
  if (!arguments.has("help")) return command.run(arguments);
  print(help_for(command));
  return 0;
}

int run_and_report(std::span<char*> words, const engine::Options* settled) {
  int status = 2;
  bool wants_json = false;
  Diagnostic failure;
  try {
    const int result = run_named(words, settled, status, wants_json);
    if (flush_output()) return result;
    failure = {.code = ErrorCode::system, .message = "cannot write to standard output"};
  } catch (const Error& error) {
    failure = error.diagnostic();
  } catch (const std::bad_alloc&) {
    failure = {.code = ErrorCode::limit, .message = "out of memory"};
  } catch (const std::exception& error) {
    failure = {.code = ErrorCode::internal, .message = error.what()};
  }
  if (wants_json) print(error_json(failure));
  flush_output();
  report(failure);
  return status;
}

}  // namespace

std::vector<Command> all_commands() {
  return {check_command(),   run_command(),    session_command(), undo_command(),
          allow_command(),   agent_command(),  log_command(),     learn_command(),
          compile_command(), lint_command(),   fmt_command(),     lsp_command(),
          test_command(),    diff_command(),   eval_command(),    execpolicy_command(),
          hook_command(),    judged_command(), asked_command(),   init_command(),
          trust_command(),   import_command(), doctor_command(),  help_command()};
}

Command find_command(std::string_view name) {
  std::vector<std::string_view> names;
  for (Command& command : all_commands()) {
    if (command.name == name) return std::move(command);
    names.push_back(command.name);
  }
  const std::string nearest = suggest(name, names);
  throw_usage(format_text("there is no command `{}`", shorten(name)),
              nearest.empty() ? "see `vaultc --help`" : nearest);
}

int dispatch(std::span<char*> words) {
  fill_closed_streams();
  return run_and_report(words, nullptr);
}

int dispatch_relayed(const std::vector<std::string>& words, const engine::Options& settled) {
  std::vector<std::string> all = {"vaultc"};
  all.insert(all.end(), words.begin(), words.end());
  std::vector<char*> pointers = host::c_strings(all);
  return run_and_report(std::span(pointers).first(all.size()), &settled);
}

}  // namespace vaultc::cli
