#include "exec/linux/cgroup_places.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/path.hpp"
#include "base/text.hpp"
#include "exec/linux/kernel_settings.hpp"

namespace vaultc::exec {
namespace {

struct Membership {
  std::string_view path;
  bool is_version_2 = false;
};

// Each line is "ID:CONTROLLERS:PATH". Version 2 has those that version 1 has not taken.
std::optional<Membership> membership_in(std::string_view controller, std::string_view memberships) {
  std::optional<Membership> unified;
  for (const std::string_view line : split(memberships, '\n')) {
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) continue;
    const std::string_view path = line.substr(fields[0].size() + fields[1].size() + 2);
    if (contains(split(fields[1], ','), controller)) return Membership{.path = path};
    if (fields[1].empty()) unified = {.path = path, .is_version_2 = true};
  }
  return unified;
}

struct OwnCgroup {
  std::string mount_point;
  std::string folder;
};

// Each line is "ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS".
std::optional<OwnCgroup> mounted_at(std::string_view controller, Membership own,
                                    std::string_view mount_table) {
  constexpr std::size_t fewest_fields = 10;
  for (const std::string_view line : split(mount_table, '\n')) {
    if (!has_text(line, own.is_version_2 ? " - cgroup2 " : " - cgroup ")) continue;
    const std::vector<std::string_view> fields = split_words(line);
    if (fields.size() < fewest_fields) continue;
    const std::string_view root = fields[3];
    const std::string point(fields[4]);
    if ((!own.is_version_2 && !contains(split(fields.back(), ','), controller)) ||
        !is_within(own.path, root) || has_text(own.path, "/.."))
      continue;
    const std::string inside(own.path.substr(root.size()));
    return OwnCgroup{.mount_point = point, .folder = normal_path("./" + inside, point)};
  }
  return std::nullopt;
}

std::string setting_of(const std::string& cgroup, std::string_view name) {
  return read_setting(child_path(cgroup, name));
}

bool is_ours(const std::string& cgroup) {
  struct stat status {};
  return stat(cgroup.c_str(), &status) == 0 && status.st_uid == geteuid() &&
         ::access(child_path(cgroup, "cgroup.procs").c_str(), W_OK) == 0;
}

// Every cgroup is root's, so for root it takes the mark that systemd puts on a delegated one.
bool is_delegated(std::string cgroup, const std::string& mount_point) {
  if (!is_ours(cgroup)) return false;
  if (geteuid() != 0) return true;
  for (; cgroup != mount_point; cgroup.resize(parent_path(cgroup).size())) {
    for (const char* name : {"user.delegate", "trusted.delegate"}) {
      char value = 0;
      if (getxattr(cgroup.c_str(), name, &value, 1) == 1 && value == '1') return true;
    }
  }
  return false;
}

bool has_limits_of_its_own(const std::string& cgroup) {
  for (const char* name : {"memory.max", "memory.high", "memory.swap.max", "cpu.max", "io.max",
                           "cpuset.cpus", "cpuset.mems"}) {
    const std::string value = setting_of(cgroup, name);
    if (!value.empty() && !value.starts_with("max")) return true;
  }
  return false;
}

}  // namespace

std::optional<CgroupPlace> find_cgroup_place(std::string_view controller,
                                             std::string_view memberships,
                                             std::string_view mount_table) {
  const std::optional<Membership> membership = membership_in(controller, memberships);
  if (!membership) return std::nullopt;
  const std::optional<OwnCgroup> own = mounted_at(controller, *membership, mount_table);
  if (!own) return std::nullopt;
  if (!membership->is_version_2)
    return is_ours(own->folder) ? std::optional(CgroupPlace{.parent = own->folder}) : std::nullopt;

  if (own->folder == own->mount_point) return std::nullopt;
  const std::string parent(parent_path(own->folder));
  if (!is_listed(setting_of(parent, "cgroup.subtree_control"), controller) ||
      !is_delegated(parent, own->mount_point) || has_limits_of_its_own(own->folder))
    return std::nullopt;
  const std::string most_processes = setting_of(own->folder, "pids.max");
  return CgroupPlace{.parent = parent,
                     .is_version_2 = true,
                     .inherited_process_limit = most_processes == "max" ? "" : most_processes};
}

}  // namespace vaultc::exec
