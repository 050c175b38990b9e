#include "exec/linux/overlays.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/executor.hpp"
#include "exec/common/layer_store.hpp"
#include "exec/linux/mount_calls.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/spawn.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::exec {
namespace {

constexpr auto fuse_magic = 0x65735546;  // <linux/magic.h> has it only from 5.17 on

Descriptor open_folder(const std::string& host_root, const std::string& path) {
  const Descriptor root(open(child_path(host_root, ".").c_str(), O_PATH | O_CLOEXEC));
  Descriptor folder = open_without_links(root.get(), child_path(path, "."));
  if (!folder) throw_system_error("open " + path);
  return folder;
}

// The host's files are under `host_root`.
Descriptor new_overlay(const std::string& host_root, const std::string& store,
                       const recipe::Layer& layer) {
  const std::string own = overlay_folder(store, layer);
  for (const char* part : {"upper", "work"})
    host::make_folders(host_root + child_path(own, part), S_IRWXU);
  const Descriptor lower = open_folder(host_root, layer.folder);
  const Descriptor upper = open_folder(host_root, child_path(own, "upper"));
  const Descriptor work = open_folder(host_root, child_path(own, "work"));
  // By descriptor, since a colon or a comma in a path would be read as syntax.
  const auto name_of = [&](const Descriptor& folder) {
    return format_text("{}/proc/self/fd/{}", host_root, folder.get());
  };
  struct stat below {};
  if (fstat(lower.get(), &below) == 0) chmod(name_of(upper).c_str(), below.st_mode | S_IRWXU);
  // `volatile` spares the end of each launch a flush of the whole disk.
  return new_file_system("overlay",
                         {{"lowerdir", name_of(lower).c_str()},
                          {"upperdir", name_of(upper).c_str()},
                          {"workdir", name_of(work).c_str()},
                          {"userxattr", nullptr},
                          {"volatile", nullptr}},
                         plain_files);
}

// Whether a name was added to the folder itself, or removed, since the layer was made.
bool is_stale(const std::string& host_root, const std::string& store, const recipe::Layer& layer) {
  const host::Disk& disk = host::real_disk();
  const std::string folder = host_root + layer.folder;
  if (disk.status(host_root + plain_folder(store, layer)).kind != FileKind::missing) {
    bool is_empty = true;
    disk.list(folder, [&](const host::FolderEntry&) { is_empty = false; });
    return !is_empty;
  }
  const host::FileStatus own = disk.status(host_root + overlay_folder(store, layer));
  return own.kind != FileKind::missing && disk.status(folder).changed > own.changed;
}

void attach_at(const Descriptor& mount, const std::string& path) {
  host::make_folders(path, S_IRWXU);
  attach(mount, open_folder("", path).get(), path);
}

// The table writes a space, and a few others, as a backslash and three octal digits.
std::string unescaped(std::string_view field) {
  constexpr std::size_t digits = 3;
  constexpr int octal = 8;
  std::string path;
  for (std::size_t at = 0; at < field.size(); ++at) {
    const bool is_escape = field[at] == '\\';
    path += is_escape ? static_cast<char>(
                            parse_number<int>(field.substr(at + 1, digits), octal).value_or('?'))
                      : field[at];
    if (is_escape) at += digits;
  }
  return path;
}

}  // namespace

std::optional<std::vector<std::string>> layer_obstacles(const std::string& store) {
  // These cannot hold an overlay's upper half, and trying would cost every launch a second attempt.
  constexpr long unfit[] = {OVERLAYFS_SUPER_MAGIC, NFS_SUPER_MAGIC, fuse_magic, V9FS_MAGIC,
                            ECRYPTFS_SUPER_MAGIC};
  struct statfs disk {};
  if (statfs(store.c_str(), &disk) != 0 || contains(unfit, disk.f_type)) return std::nullopt;

  std::vector<std::string> obstacles = {store};
  const std::string table = host::read_file_if_present("/proc/self/mounts").value_or("");
  for (const std::string_view line : split(table, '\n')) {
    if (const std::vector<std::string_view> fields = split(line, ' '); fields.size() > 1)
      obstacles.push_back(unescaped(fields[1]));
  }
  return obstacles;
}

void mount_layers_for_bubblewrap(const recipe::Recipe& recipe) {
  for (const recipe::Layer& layer : recipe.layers)
    attach_at(new_overlay("", recipe.layer_store, layer), merged_folder(recipe.layer_store, layer));
}

std::string place_in_store(const recipe::Layer& layer) { return child_path("/layers", layer.name); }

Descriptor mount_layers_in_store(const recipe::Recipe& recipe) {
  if (recipe.layers.empty()) return {};
  const std::string host_root = "/host";
  Descriptor lock = host::lock(host_root + ready_folders(recipe.layer_store));
  const Descriptor root = open_folder("", "/");
  const auto exists = [&](const std::string& path) {
    return ::access((host_root + path).c_str(), F_OK) == 0;
  };
  for (const recipe::Layer& layer : recipe.layers) {
    if (is_stale(host_root, recipe.layer_store, layer))
      retire(host_root + recipe.layer_store, layer);
    const std::string place = place_in_store(layer);
    const bool is_mounted = open_without_links(root.get(), place) && !is_bare_in(root.get(), place);
    if (is_mounted && exists(overlay_folder(recipe.layer_store, layer))) continue;
    umount2(place.c_str(), MNT_DETACH);
    if (const std::string plain = plain_folder(recipe.layer_store, layer); exists(plain)) {
      attach_at(copy_of_tree(open_folder(host_root, plain).get(), plain_files), place);
    } else {
      retire(host_root + recipe.layer_store, layer);  // what a failed attempt has left
      attach_at(new_overlay(host_root, recipe.layer_store, layer), place);
    }
  }
  return lock;
}

bool mount_plain_layer(const Descriptor& mount_namespace, const std::string& plain,
                       const std::string& folder) {
  const pid_t helper = start_until_exec([&] {
    const Descriptor owner(ioctl(mount_namespace.get(), NS_GET_USERNS));
    // A mount can be copied only from one's own namespace, and the command's hides this one.
    if (setns(owner.get(), CLONE_NEWUSER) != 0 || unshare(CLONE_NEWNS) != 0) _exit(exit_failed);
    try {
      const Descriptor layer = copy_of_tree(open_folder("", plain).get(), plain_files);
      if (setns(mount_namespace.get(), CLONE_NEWNS) != 0) _exit(exit_failed);
      attach(layer, open_folder("", folder).get(), folder);
    } catch (const Error&) {
      _exit(exit_failed);
    }
  });
  return wait_for(helper) == 0;
}

}  // namespace vaultc::exec
