#include "host/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <thread>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"

namespace vaultc::host {
namespace {

using Clock = std::chrono::steady_clock;

// False if the deadline or the limit comes first.
bool read_to_the_end(const Descriptor& pipe, Clock::time_point deadline, std::size_t limit,
                     std::string& text) {
  std::array<char, 4096> chunk;
  while (text.size() <= limit) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0) return false;
    pollfd readable{.fd = pipe.get(), .events = POLLIN};
    if (poll(&readable, 1, static_cast<int>(left.count())) <= 0) continue;
    const ssize_t size = read(pipe.get(), chunk.data(), chunk.size());
    if (size <= 0) return size == 0;
    text.append(chunk.data(), static_cast<std::size_t>(size));
  }
  return false;
}

// Most programs end a moment after their output does, but one may close it and stay.
int wait_or_kill(pid_t child, Clock::time_point deadline) {
  constexpr std::chrono::microseconds longest_pause{50'000};
  int status = 0;
  for (std::chrono::microseconds pause{50}; waitpid(child, &status, WNOHANG) == 0;
       pause = std::min(2 * pause, longest_pause)) {
    if (Clock::now() >= deadline) kill(child, SIGKILL);
    std::this_thread::sleep_for(pause);
  }
  return status;
}

}  // namespace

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

  const Clock::time_point deadline = Clock::now() + options.patience;
  Captured result;
  if (!read_to_the_end(output.read_end, deadline, options.output_limit, result.output))
    kill(child, SIGKILL);
  result.status = exit_code_of(wait_or_kill(child, deadline));
  return result;
}

int exit_code_of(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

}  // namespace vaultc::host
