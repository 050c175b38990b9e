#include "exec/linux/mounting.hpp"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <linux/openat2.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "exec/common/child.hpp"
#include "exec/linux/mount_calls.hpp"
#include "exec/linux/spawn.hpp"

namespace vaultc::exec {
namespace {

enum class Depth : std::uint8_t { this_mount = 0, all_beneath = 1 };

bool change_mount(int mount, mount_attr change, Depth depth) {
  const unsigned flags = AT_EMPTY_PATH | (depth == Depth::all_beneath ? AT_RECURSIVE : 0);
  return mount_setattr(mount, "", flags, &change, sizeof change) == 0;
}

// Over the path itself, in the tree that we see.
void guard_in_place(int root, int null_device, const std::string& path, bool hides_it) {
  const Descriptor target = open_without_links(root, path);
  if (!target) throw_system_error("open " + path);
  const Descriptor guard = hides_it ? cover_for(kind_of_open(target.get()), null_device)
                                    : copy_of_tree(target.get(), MOUNT_ATTR_RDONLY);
  attach(guard, target.get(), path);
}

// Before Linux 5.12 a mount can be restricted only by its path, once it is attached. The command
// could make that path lead elsewhere, so the result is looked at by descriptor.
void guard_by_remounting(int root, int null_device, const std::string& path, bool hides_it) {
  const Descriptor target = open_without_links(root, path);
  if (!target) throw_system_error("open " + path);
  if (hides_it && kind_of_open(target.get()) == FileKind::folder)
    return attach(cover_for(FileKind::folder, null_device), target.get(), path);
  const Descriptor copy = copy_of_tree(hides_it ? null_device : target.get(), 0);
  attach(copy, target.get(), path);
  struct statvfs mounted {};
  fstatvfs(copy.get(), &mounted);
  const unsigned long locked = (mounted.f_flag & ST_NOEXEC) != 0 ? MS_NOEXEC : 0;
  mount(nullptr, path.c_str(), nullptr,
        MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NODEV | MS_NOSUID | locked, nullptr);
  if (fstatvfs(copy.get(), &mounted) == 0 && (mounted.f_flag & ST_RDONLY) != 0) return;
  // Left there, it would pass for a guard.
  umount2(path.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
  throw Error(ErrorCode::sandbox, path + " could not be made read-only");
}

Descriptor open_own(const char* path) { return Descriptor(open(path, O_PATH | O_CLOEXEC)); }

}  // namespace

bool kernel_has_mount_attributes() {
  return mount_setattr(-1, "", 0, nullptr, 0) == 0 || errno != ENOSYS;
}

Descriptor open_without_links(int root, const std::string& path) {
  const open_how how{.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  const char* relative = path == "/" ? "." : path.c_str() + 1;
  return Descriptor(static_cast<int>(syscall(SYS_openat2, root, relative, &how, sizeof how)));
}

FileKind kind_of_open(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 && S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::file;
}

Descriptor copy_of_tree(int source, std::uint64_t attributes) {
  Descriptor copy(
      open_tree(source, "", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | AT_RECURSIVE));
  if (!copy ||
      (attributes != 0 && !change_mount(copy.get(), {.attr_set = attributes}, Depth::all_beneath)))
    throw_system_error("copy a mount");
  return copy;
}

Descriptor new_file_system(const char* type, MountOptions options, std::uint64_t attributes) {
  const Descriptor settings(fsopen(type, FSOPEN_CLOEXEC));
  for (const auto& [name, value] : options) {
    const unsigned how = value == nullptr ? FSCONFIG_SET_FLAG : FSCONFIG_SET_STRING;
    if (fsconfig(settings.get(), how, name, value, 0) != 0)
      throw_system_error(std::string("set up ") + type);
  }
  Descriptor made;
  if (fsconfig(settings.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) == 0)
    made.reset(fsmount(settings.get(), FSMOUNT_CLOEXEC, static_cast<unsigned>(attributes)));
  if (!made) throw_system_error(std::string("mount ") + type);
  return made;
}

Descriptor cover_for(FileKind kind, int null_device) {
  return kind == FileKind::folder ? new_file_system("tmpfs", {{"mode", "0"}}, read_only_files)
                                  : copy_of_tree(null_device, read_only_files);
}

void attach(const Descriptor& mount, int target, const std::string& path_for_messages) {
  if (move_mount(mount.get(), "", target, "", MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) !=
      0)
    throw_system_error("mount " + path_for_messages);
}

void make_read_only(int mount) {
  if (!change_mount(mount, {.attr_set = MOUNT_ATTR_RDONLY}, Depth::this_mount))
    throw_system_error("make a mount read-only");
}

void guard_in(const Descriptor& mount_namespace, const std::string& path, bool hides_it) {
  const pid_t helper = start_until_exec([&] {
    const Descriptor owner(ioctl(mount_namespace.get(), NS_GET_USERNS));
    if (setns(owner.get(), CLONE_NEWUSER) != 0 || setns(mount_namespace.get(), CLONE_NEWNS) != 0)
      _exit(exit_failed);
    try {
      const Descriptor root = open_own("/");
      const Descriptor null_device = open_own("/dev/null");
      if (!kernel_has_mount_attributes())
        return guard_by_remounting(root.get(), null_device.get(), path, hides_it);
      guard_in_place(root.get(), null_device.get(), path, hides_it);
    } catch (const Error&) {
      _exit(exit_failed);
    }
  });
  wait_for(helper);
}

bool is_bare_in(int root, const std::string& path) {
  const Descriptor file = open_without_links(root, path);
  // A link on the way may lead to a file that has no guard.
  if (!file) return errno == ELOOP;
  struct statx status {};
  return statx(file.get(), "", AT_EMPTY_PATH, 0, &status) == 0 &&
         (status.stx_attributes_mask & ~status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
}

}  // namespace vaultc::exec
