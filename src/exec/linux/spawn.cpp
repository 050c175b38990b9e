#include "exec/linux/spawn.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <memory>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"

namespace vaultc::exec {

pid_t start_until_exec(const std::function<void()>& work) {
#if defined(VAULTC_SANITIZE)
  // The sanitizers cannot follow a second stack.
  const pid_t child = fork_with(CLONE_VFORK);
  if (child == 0) finish_child(work);
#else
  constexpr std::size_t stack_size = 1 << 20;
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  using Work = std::function<void()>;
  const auto enter = [](void* task) -> int { finish_child(*static_cast<const Work*>(task)); };
  const pid_t child =
      clone(enter, &stack[stack_size], CLONE_VM | CLONE_VFORK | SIGCHLD, const_cast<Work*>(&work));
  if (child < 0) throw_system_error("start a process");
#endif
  return child;
}

pid_t fork_with(int flags) {
  const auto child =
      static_cast<pid_t>(syscall(SYS_clone, flags | SIGCHLD, nullptr, nullptr, nullptr, nullptr));
  if (child < 0) throw_system_error("start a process");
  return child;
}

void close_all_but(std::initializer_list<int> kept) {
  for (const int descriptor : open_descriptors()) {
    if (!contains(kept, descriptor)) close(descriptor);
  }
}

Descriptor file_in_memory(std::string_view content) {
  Descriptor file(memfd_create("vaultc", MFD_CLOEXEC));
  if (!file || !write_all(file.get(), content) || lseek(file.get(), 0, SEEK_SET) != 0)
    throw_system_error("make a file in memory");
  return file;
}

}  // namespace vaultc::exec
