#include "exec/linux/sandbox_limits.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

namespace vaultc::exec {

void SandboxLimits::hold(const access::Limits& limits, int own_processes,
                         recipe::Abilities& abilities) {
  using access::Resource;
  if (const std::optional<access::Bound> bound = limits.smallest(Resource::memory))
    abilities.memory_cgroup = cgroups_.hold(Resource::memory, bound->most);
  if (const std::optional<access::Bound> bound = limits.smallest(Resource::processes))
    abilities.process_cgroup = cgroups_.hold(Resource::processes, bound->most + own_processes);
}

void SandboxLimits::join() const {
  if (!cgroups_.join()) throw_system_error("enter the command's cgroup");
}

Usage SandboxLimits::usage(const ProcessTest& is_commands, std::uint64_t memory_of_interest,
                           int root, std::span<const bwrap::Mount> mounts) const {
  std::uint64_t in_files = 0;
  const auto add = [&](const std::string& path) {
    const Descriptor folder(
        openat(root, path.substr(1).c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    struct statfs found {};
    if (folder && fstatfs(folder.get(), &found) == 0 && found.f_type == TMPFS_MAGIC)
      in_files += (found.f_blocks - found.f_bfree) * static_cast<std::uint64_t>(found.f_bsize);
  };
  const std::string shared_memory = "/dev/shm";
  const bool has_the_hosts = std::ranges::count(mounts, shared_memory, &bwrap::Mount::path) > 0;
  for (const bwrap::Mount& mount : mounts) {
    if (mount.kind == bwrap::Mount::Kind::temporary && mount.source.empty()) add(mount.path);
    if (mount.kind == bwrap::Mount::Kind::devices && !has_the_hosts) add(shared_memory);
  }
  return meter_.measure(is_commands, memory_of_interest, in_files);
}

}  // namespace vaultc::exec
