#include "exec/linux/survey.hpp"

#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <set>

#include "base/text.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/files.hpp"
#include "host/ssh_config.hpp"

namespace vaultc::exec {
namespace {

// Whatever a user namespace calls us.
bool may_be_hosts_root() {
  struct stat settings {};
  return stat("/proc/sys", &settings) != 0 || settings.st_uid == geteuid();
}

void add_listed_sockets(std::set<std::string>& found) {
  const std::string table = host::read_file_if_present("/proc/net/unix").value_or("");
  for (const std::string_view line : split(table, '\n')) {
    const std::size_t start = line.find(" /");
    if (start == std::string_view::npos) continue;
    const host::Resolved bound = host::locate(std::string(line.substr(start + 1)));
    if (bound.kind == FileKind::socket) found.insert(bound.path);
  }
}

// Those of another network namespace, such as a container's Docker socket, are not listed.
void add_sockets_under_run(std::set<std::string>& found) {
  constexpr int deepest = 4;
  const host::Disk& disk = host::real_disk();
  host::walk(disk, "/run", [&](const std::string& folder, const host::FolderEntry& entry) {
    const std::string path = child_path(folder, entry.name);
    if (entry.kind != FileKind::folder && disk.status(path).kind == FileKind::socket)
      found.insert(path);
    return std::ranges::count(folder, '/') < deepest &&
           !is_listed("udev media gvfs doc", entry.name);
  });
}

// The Unix sockets that the host has bound to paths, as far as they can be found.
std::vector<std::string> host_sockets() {
  std::set<std::string> found;
  add_listed_sockets(found);
  add_sockets_under_run(found);
  return {found.begin(), found.end()};
}

// Every sandbox shows the system's own.
std::string own_library_folder() {
  std::string folder;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, std::size_t, void* found) {
        const std::string_view path = loaded->dlpi_name;
        if (!is_absolute(path) || path.starts_with("/lib") || is_within(path, "/usr")) return 0;
        *static_cast<std::string*>(found) = parent_path(path);
        return 1;
      },
      &folder);
  return folder;
}

std::optional<std::string> real_file(const std::string& path) {
  host::Resolved found = host::locate(path);
  return found.kind == FileKind::file ? std::optional(std::move(found.path)) : std::nullopt;
}

}  // namespace

recipe::Machine survey_machine(const recipe::Abilities& abilities) {
  recipe::Machine machine{.abilities = abilities, .environment = host::environment()};
  if (!abilities.mounts) return machine;

  machine.library_folder = own_library_folder();
  machine.may_be_root = may_be_hosts_root();
  if (abilities.landlock_abi < recipe::abi_that_guards_sockets)
    machine.host_sockets = host_sockets();
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  machine.host_name = name.data();
  machine.hosts_file = real_file("/etc/hosts");
  machine.resolver_file = real_file("/etc/resolv.conf");
  if (geteuid() == 0) return machine;
  for (auto& [path, content] : host::included_ssh_settings("/etc/ssh/ssh_config"))
    machine.ssh_settings.push_back({.path = path, .content = std::move(content)});
  return machine;
}

}  // namespace vaultc::exec
