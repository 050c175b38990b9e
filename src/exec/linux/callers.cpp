#include "exec/common/callers.hpp"

#include <unistd.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/linux/processes.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::exec {
namespace {

bool only_passes_a_command_on(pid_t process) {
  const std::string line = host::real_disk().read_start(format_text("/proc/{}/cmdline", process));
  const std::vector<std::string_view> words = split(line, '\0');
  if (words.empty()) return false;
  const std::string_view program = words[0].substr(words[0].rfind('/') + 1);
  const auto gives_a_command = [](std::string_view word) {
    return word.starts_with('-') && !word.starts_with("--") && contains(word, 'c');
  };
  return program == "timeout" || (is_listed("sh bash dash ash zsh ksh fish", program) &&
                                  std::ranges::any_of(words, gives_a_command));
}

}  // namespace

std::optional<pid_t> calling_program() {
  pid_t process = getppid();
  while (process > 1 && only_passes_a_command_on(process))
    process = parent_process(process).value_or(0);
  return process > 1 ? std::optional(process) : std::nullopt;
}

Invocation invocation_of(pid_t process) {
  const host::Disk& disk = host::real_disk();
  const auto is_terminal = [&](int stream) {
    const std::string file = disk.link_target(format_text("/proc/{}/fd/{}", process, stream));
    return file.starts_with("/dev/pts/") || file.starts_with("/dev/tty");
  };
  const std::string line =
      host::read_file_if_present(format_text("/proc/{}/cmdline", process)).value_or("");
  const std::vector<std::string_view> words = split(line, '\0');
  return {.words = {words.begin(), words.end()},
          .has_terminal = is_terminal(STDIN_FILENO) && is_terminal(STDOUT_FILENO)};
}

Descriptor watch_for_exit(pid_t process) { return open_process(process); }

}  // namespace vaultc::exec
