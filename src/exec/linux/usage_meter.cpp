#include "exec/linux/usage_meter.hpp"

#include <linux/kcmp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/format.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "exec/linux/processes.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

struct HeldMemory {
  std::uint64_t own = 0;
  std::uint64_t shared = 0;  // which may also be counted as a file
};

// From a line such as "RssAnon:   1024 kB", which is never the first.
std::optional<std::uint64_t> bytes_named(std::string_view text, std::string_view name) {
  const std::size_t start = text.find(format_text("\n{}:", name));
  if (start == text.npos) return std::nullopt;
  const std::string_view rest = text.substr(start + name.size() + 2);
  const auto count = parse_number<std::uint64_t>(trim(rest.substr(0, rest.find(" kB"))));
  return count ? std::optional(*count * kibibyte) : std::nullopt;
}

struct MemoryFile {
  std::string_view name;
  std::string_view anonymous;
  std::string_view swapped;
  std::string_view shared;
};

constexpr MemoryFile quick_figures{"status", "RssAnon", "VmSwap", "RssShmem"};
constexpr MemoryFile exact_figures{"smaps_rollup", "Pss_Anon", "SwapPss", "Pss_Shmem"};

std::optional<HeldMemory> memory_at(const std::string& task, const MemoryFile& file) {
  const std::string text = host::real_disk().read_start(child_path(task, file.name));
  const std::optional<std::uint64_t> anonymous = bytes_named(text, file.anonymous);
  if (!anonymous) return std::nullopt;
  return HeldMemory{.own = *anonymous + bytes_named(text, file.swapped).value_or(0),
                    .shared = bytes_named(text, file.shared).value_or(0)};
}

std::optional<HeldMemory> memory_of(pid_t process, const MemoryFile& file) {
  std::optional<HeldMemory> found = memory_at(format_text("/proc/{}", process), file);
  if (found) return found;
  // Its first thread has ended, but others may run on.
  const std::string threads = format_text("/proc/{}/task", process);
  host::real_disk().list(threads, [&](const host::FolderEntry& thread) {
    if (!found) found = memory_at(child_path(threads, thread.name), file);
  });
  return found;
}

// As between `vfork` and `exec`.
bool borrows_its_memory(pid_t process) {
  const std::optional<pid_t> parent = parent_process(process);
  return parent && syscall(SYS_kcmp, process, *parent, KCMP_VM, 0, 0) == 0;
}

std::uint64_t total_memory(const std::vector<pid_t>& processes, bool is_exact,
                           std::uint64_t in_files) {
  HeldMemory total;
  for (const pid_t process : processes) {
    if (is_exact && borrows_its_memory(process)) continue;
    std::optional<HeldMemory> held = is_exact ? memory_of(process, exact_figures) : std::nullopt;
    if (!held) held = memory_of(process, quick_figures);
    if (!held) continue;
    total.own += held->own;
    total.shared += held->shared;
  }
  return total.own + std::max(total.shared, in_files);
}

}  // namespace

ProcessTest descendants_of(pid_t ancestor, int generations) {
  return [=](pid_t process) -> std::optional<bool> {
    int steps = 0;
    for (; process != ancestor && process > 1; ++steps) {
      const std::optional<pid_t> parent = parent_process(process);
      if (!parent) return std::nullopt;
      process = *parent;
    }
    return process == ancestor && steps >= generations;
  };
}

std::vector<pid_t> UsageMeter::find_processes(const ProcessTest& is_commands) {
  std::vector<pid_t> found;
  std::unordered_map<pid_t, Known> seen(known_.size());
  host::real_disk().list("/proc", [&](const host::FolderEntry& entry) {
    const std::optional<pid_t> process = parse_number<pid_t>(entry.name);
    if (!process) return;
    const auto known = known_.find(*process);
    const std::optional<bool> answer = known != known_.end() && known->second.inode == entry.inode
                                           ? known->second.is_commands
                                           : is_commands(*process);
    if (!answer) return;
    seen[*process] = {.inode = entry.inode, .is_commands = *answer};
    if (*answer) found.push_back(*process);
  });
  known_ = std::move(seen);
  return found;
}

Usage UsageMeter::measure(const ProcessTest& is_commands, std::uint64_t memory_of_interest,
                          std::uint64_t in_files) {
  const std::vector<pid_t> processes = find_processes(is_commands);
  std::uint64_t memory = total_memory(processes, false, in_files);
  if (memory > memory_of_interest) memory = total_memory(processes, true, in_files);
  return {.memory = memory, .processes = processes.size()};
}

}  // namespace vaultc::exec
