#include "exec/common/child.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/process.hpp"

namespace vaultc::exec {

std::vector<int> open_descriptors() {
  std::vector<int> numbers;
  const bool listed = host::real_disk().list("/dev/fd", [&](const host::FolderEntry& entry) {
    if (const int number = parse_number<int>(entry.name).value_or(0); number > STDERR_FILENO)
      numbers.push_back(number);
  });
  if (!listed) throw_system_error("find the inherited descriptors");
  return numbers;
}

void seal_descriptors() {
#ifdef __linux__
  if (close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC) == 0) return;
#endif
  for (const int number : open_descriptors()) fcntl(number, F_SETFD, FD_CLOEXEC);
}

void leave_the_caller() {
  setsid();
  // Each of our own closes on exec, and none that we inherited does.
  for (const int number : open_descriptors()) {
    if (fcntl(number, F_GETFD) == 0) close(number);
  }
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing.get(), stream);
  enter_folder("/");
}

void enter_folder(const std::string& folder) {
  if (chdir(folder.c_str()) != 0) throw_system_error("change to " + folder);
}

int wait_for(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

void renumber_descriptors(std::span<const int> descriptors, int first) {
  // Out of the way first, or one could land on another that has yet to move.
  const int beyond = first + static_cast<int>(descriptors.size());
  std::vector<Descriptor> copies;
  for (const int descriptor : descriptors)
    copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, beyond));
  for (const Descriptor& copy : copies) {
    if (dup2(copy.get(), first++) < 0) throw_system_error("pass a descriptor on");
  }
}

void block_only(std::span<const int> signals) {
  sigset_t mask;
  sigemptyset(&mask);
  for (const int signal : signals) sigaddset(&mask, signal);
  sigprocmask(SIG_SETMASK, &mask, nullptr);
}

void execute(std::span<const std::string> command, std::span<const std::string> environment) {
  std::vector<char*> variables = host::c_strings(environment);
  host::replace_environment(variables.data());
  execvp(command[0].c_str(), host::c_strings(command).data());
  // A folder on PATH that is closed to us must not turn "not found" into "refused".
  const int cause = errno;
  const bool is_missing =
      cause == ENOENT || (!contains(command[0], '/') &&
                          !host::find_program(command[0], host::variable("PATH").value_or("")));
  write_all(STDERR_FILENO, format_text("vaultc: {}: {}\n", printable(command[0]),
                                       is_missing ? "command not found" : std::strerror(cause)));
  _exit(is_missing ? exit_not_found : exit_refused);
}

void finish_child(const std::function<void()>& work) {
  try {
    work();
    _exit(0);
  } catch (const std::exception& error) {
    write_all(STDERR_FILENO, "vaultc: " + printable(error.what()) + "\n");
  }
  _exit(exit_failed);
}

pid_t start_child(const std::string& action, const std::function<void()>& work) {
  const pid_t child = fork();
  if (child < 0) throw_system_error(action);
  if (child == 0) finish_child(work);
  return child;
}

}  // namespace vaultc::exec
