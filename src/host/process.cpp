#include "host/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"

namespace vaultc::host {

std::optional<std::string> find_program(std::string_view name, std::string_view search_path,
                                        const std::function<bool(const std::string&)>& is_suspect) {
  for (std::string_view folder : split(search_path, ':')) {
    const std::string path = child_path(folder, name);
    if (!is_absolute(folder) || access(path.c_str(), X_OK) != 0) continue;
    const Resolved found = resolve(real_disk(), path);
    if (found.kind != FileKind::file) continue;
    if (!is_suspect || !(is_suspect(found.path) || std::ranges::any_of(found.links, is_suspect)))
      return path;
  }
  return std::nullopt;
}

std::vector<char*> c_strings(std::span<const std::string> strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Captured capture(std::span<const std::string> command, CaptureOptions options) {
  Pipe output = make_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_adddup2(&actions, output.write_end.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, options.with_errors ? STDOUT_FILENO : STDIN_FILENO,
                                   STDERR_FILENO);
  const std::vector<std::string> variables = environment();
  pid_t child = 0;
  const int failure = posix_spawn(&child, command[0].c_str(), &actions, nullptr,
                                  c_strings(command).data(), c_strings(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    errno = failure;
    throw_system_error("start " + command[0]);
  }
  output.write_end.reset();

  Captured result;
  std::array<char, 4096> chunk;
  for (ssize_t size = 1; size > 0;) {
    pollfd readable{output.read_end.get(), POLLIN, 0};
    const int ready = poll(&readable, 1, options.seconds * 1000);
    if (ready < 0 && errno == EINTR) continue;
    if (ready <= 0 || result.output.size() > options.output_limit) {
      kill(child, SIGKILL);
      break;
    }
    size = read(output.read_end.get(), chunk.data(), chunk.size());
    if (size > 0) result.output.append(chunk.data(), static_cast<std::size_t>(size));
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  result.status = exit_code_of(status);
  return result;
}

int exit_code_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

}  // namespace vaultc::host
