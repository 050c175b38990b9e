#include "editor/lsp/job.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "base/diagnostic.hpp"

namespace vaultc::editor {
namespace {

// The job's own timer also ends it if the server is killed.
void limit_own_time() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGALRM, SIG_DFL);
  alarm(job_seconds_limit);
}

[[noreturn]] void do_work(const std::function<std::string()>& work, const Descriptor& output) {
  limit_own_time();
  dup2(STDERR_FILENO, STDOUT_FILENO);  // nothing but the server may speak to the editor
  try {
    _exit(write_all(output.get(), work()) ? EXIT_SUCCESS : EXIT_FAILURE);
  } catch (...) {
    _exit(EXIT_FAILURE);  // the copy must never return into the server's loop
  }
}

}  // namespace

Job::Job(const std::function<std::string()>& work) {
  Pipe pipe = make_pipe();
  output_ = std::move(pipe.read_end);
  process_ = fork();
  if (process_ < 0) throw_system_error("start a process");
  if (process_ == 0) do_work(work, pipe.write_end);
}

Job::~Job() {
  if (process_ < 0) return;
  kill(process_, SIGKILL);
  wait_for_success();
}

bool Job::read_more() {
  std::array<char, 1 << 16> bytes;
  const ssize_t count = read(output_.get(), bytes.data(), bytes.size());
  if (count > 0) text_.append(bytes.data(), static_cast<std::size_t>(count));
  return count > 0 || (count < 0 && errno == EINTR);
}

std::optional<std::string> Job::finish() {
  return wait_for_success() ? std::optional(std::move(text_)) : std::nullopt;
}

bool Job::wait_for_success() {
  int status = -1;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = -1;
  return status == 0;
}

}  // namespace vaultc::editor
