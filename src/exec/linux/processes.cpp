#include "exec/linux/processes.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

bool is_in_namespace(pid_t process, const struct stat& wanted, std::string_view kind) {
  struct stat found {};
  if (stat(format_text("/proc/{}/ns/{}", process, kind).c_str(), &found) == 0)
    return found.st_ino == wanted.st_ino;
  // Its first thread has ended, but others may run on.
  bool has_thread_there = false;
  const std::string threads = format_text("/proc/{}/task", process);
  if (errno == ENOENT) {
    host::real_disk().list(threads, [&](const host::FolderEntry& thread) {
      const std::string path = format_text("{}/{}/ns/{}", threads, thread.name, kind);
      has_thread_there |= stat(path.c_str(), &found) == 0 && found.st_ino == wanted.st_ino;
    });
  }
  return has_thread_there;
}

}  // namespace

std::vector<pid_t> all_processes() {
  std::vector<pid_t> processes;
  host::real_disk().list("/proc", [&](const host::FolderEntry& entry) {
    if (const auto id = parse_number<pid_t>(entry.name)) processes.push_back(*id);
  });
  return processes;
}

std::string process_field(pid_t process, std::string_view name) {
  const std::string status = host::real_disk().read_start(format_text("/proc/{}/status", process));
  for (const std::string_view line : split(status, '\n')) {
    if (line.starts_with(name) && line.substr(name.size()).starts_with(':'))
      return std::string(trim(line.substr(name.size() + 1)));
  }
  return {};
}

std::optional<pid_t> parent_process(pid_t process) {
  return parse_number<pid_t>(process_field(process, "PPid"));
}

Descriptor open_process(pid_t process) {
  return Descriptor(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
}

std::string innermost_id(pid_t process) {
  const std::string ids = process_field(process, "NSpid");
  return ids.substr(ids.find_last_of(" \t") + 1);
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children = all_processes();
  std::erase_if(children, [wanted = std::to_string(parent)](pid_t process) {
    return process_field(process, "PPid") != wanted;
  });
  return children;
}

std::vector<pid_t> processes_in(const Descriptor& reference, std::string_view kind) {
  struct stat wanted {};
  if (fstat(reference.get(), &wanted) != 0) return {};
  std::vector<pid_t> processes = all_processes();
  std::erase_if(processes, [&](pid_t process) { return !is_in_namespace(process, wanted, kind); });
  return processes;
}

bool is_in(const Descriptor& reference, std::string_view kind, pid_t process) {
  struct stat wanted {};
  return fstat(reference.get(), &wanted) == 0 && is_in_namespace(process, wanted, kind);
}

void end_processes_in(const Descriptor& mount_namespace) {
  // One that is stuck in the kernel must not hold us up for ever.
  constexpr int most_rounds = 1000;
  struct stat wanted {};
  fstat(mount_namespace.get(), &wanted);
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<pid_t> processes = processes_in(mount_namespace, "mnt");
    if (processes.empty()) return;
    for (const pid_t id : processes) {
      // By descriptor, and looked at again: the number may be another's by now.
      const Descriptor process(open(format_text("/proc/{}", id).c_str(), O_RDONLY | O_CLOEXEC));
      if (is_in_namespace(id, wanted, "mnt"))
        syscall(SYS_pidfd_send_signal, process.get(), SIGKILL, nullptr, 0);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace vaultc::exec
