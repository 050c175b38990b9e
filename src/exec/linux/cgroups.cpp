#include "exec/linux/cgroups.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>

#include "base/format.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "exec/linux/kernel_settings.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::exec {
namespace {

constexpr std::string_view cgroup_prefix = "vaultc-limits-";

bool set_in(const std::string& cgroup, std::string_view name, std::string_view value) {
  return try_write_setting(child_path(cgroup, name), value);
}

// Each line of the file is "NAME COUNT".
std::uint64_t counter_in(const std::string& file, std::string_view name) {
  const std::string text = host::real_disk().read_start(file);
  for (const std::string_view line : split(text, '\n')) {
    const std::vector<std::string_view> words = split_words(line);
    if (words.size() == 2 && words[0] == name)
      return parse_number<std::uint64_t>(words[1]).value_or(0);
  }
  return 0;
}

// A vaultc that was killed leaves its cgroup. One that has a process cannot be removed, and a young
// one may be about to get its first.
void remove_abandoned_cgroups(const std::string& parent) {
  constexpr std::chrono::minutes age_of_abandoned{1};
  const auto cutoff = (std::chrono::system_clock::now() - age_of_abandoned).time_since_epoch();
  host::real_disk().list(parent, [&](const host::FolderEntry& entry) {
    if (!entry.name.starts_with(cgroup_prefix)) return;
    const std::string folder = child_path(parent, entry.name);
    if (host::real_disk().status(folder).changed < cutoff) rmdir(folder.c_str());
  });
}

// Without the second setting, what is over the limit would only go to swap. A kernel that does not
// count swap lacks its file.
bool limit_memory(const std::string& cgroup, bool is_version_2, const std::string& most) {
  if (is_version_2)
    return set_in(cgroup, "memory.max", most) &&
           (set_in(cgroup, "memory.swap.max", "0") || errno == ENOENT);
  // The last is inherited, and would freeze the command instead of ending it.
  return set_in(cgroup, "memory.limit_in_bytes", most) &&
         (set_in(cgroup, "memory.memsw.limit_in_bytes", most) ||
          set_in(cgroup, "memory.swappiness", "0")) &&
         set_in(cgroup, "memory.oom_control", "0");
}

}  // namespace

// `oom_kill` also counts those that were killed because the machine or a container ran out.
bool has_run_out_of_memory(const std::string& cgroup, bool is_version_2, std::uint64_t most) {
  const std::string events =
      child_path(cgroup, is_version_2 ? "memory.events" : "memory.oom_control");
  if (counter_in(events, "oom_kill") == 0) return false;
  if (is_version_2) return counter_in(events, "oom") > 0;
  // The request that failed is not in the peak.
  const auto came_near = [&](const char* name) {
    return parse_number<std::uint64_t>(read_setting(child_path(cgroup, name))).value_or(0) +
               mebibyte >=
           most;
  };
  return came_near("memory.max_usage_in_bytes") || came_near("memory.memsw.max_usage_in_bytes");
}

Cgroups::~Cgroups() {
  for (const Group& group : groups_) rmdir(group.folder.c_str());
}

std::string Cgroups::group_in(const CgroupPlace& place) {
  for (const Group& group : groups_) {
    if (parent_path(group.folder) == place.parent) return group.folder;
  }
  remove_abandoned_cgroups(place.parent);
  std::string folder = format_text("{}/{}{}-{}", place.parent, cgroup_prefix, getpid(),
                                   std::chrono::steady_clock::now().time_since_epoch().count());
  if (mkdir(folder.c_str(), S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH) != 0) return {};
  // Moving one thread spares the kernel a lock that takes milliseconds.
  const char* entrance = place.is_version_2 ? "cgroup.procs" : "tasks";
  Group group{
      .folder = folder,
      .entrance = Descriptor(open(child_path(folder, entrance).c_str(), O_WRONLY | O_CLOEXEC))};
  const std::string& inherited = place.inherited_process_limit;
  if (!group.entrance || (!inherited.empty() && !set_in(folder, "pids.max", inherited))) {
    rmdir(folder.c_str());
    return {};
  }
  groups_.push_back(std::move(group));
  return folder;
}

bool Cgroups::hold(access::Resource resource, std::uint64_t most) {
  const bool is_memory = resource == access::Resource::memory;
  const std::optional<CgroupPlace> place = find_cgroup_place(
      is_memory ? "memory" : "pids", host::read_file_if_present("/proc/self/cgroup").value_or(""),
      host::read_file_if_present("/proc/self/mountinfo").value_or(""));
  if (!place) return false;
  const std::string folder = group_in(*place);
  if (folder.empty()) return false;
  if (is_memory) {
    if (!limit_memory(folder, place->is_version_2, std::to_string(most))) return false;
    memory_ = MemoryLimit{.folder = folder, .is_version_2 = place->is_version_2, .most = most};
    return true;
  }
  most = std::min(most, parse_number<std::uint64_t>(place->inherited_process_limit).value_or(most));
  if (!set_in(folder, "pids.max", std::to_string(most))) return false;
  process_events_ = child_path(folder, "pids.events");
  return true;
}

bool Cgroups::join() const {
  return std::ranges::all_of(
      groups_, [](const Group& group) { return write_all(group.entrance.get(), "0"); });
}

bool Cgroups::has_met(access::Resource resource) const {
  if (resource == access::Resource::memory)
    return memory_ && has_run_out_of_memory(memory_->folder, memory_->is_version_2, memory_->most);
  return !process_events_.empty() && counter_in(process_events_, "max") > 0;
}

}  // namespace vaultc::exec
