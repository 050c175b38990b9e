#pragma once

// <sys/mount.h>, with the calls that glibc declares only from 2.36 on, and the attributes
// that most mounts have.

#include <sys/mount.h>

#include <cstdint>

#if defined(__GLIBC__) && !__GLIBC_PREREQ(2, 36)
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

inline int open_tree(int folder, const char* path, unsigned flags) {
  return static_cast<int>(syscall(SYS_open_tree, folder, path, flags));
}

inline int move_mount(int from, const char* from_path, int to, const char* to_path,
                      unsigned flags) {
  return static_cast<int>(syscall(SYS_move_mount, from, from_path, to, to_path, flags));
}

inline int mount_setattr(int folder, const char* path, unsigned flags, mount_attr* change,
                         size_t size) {
  return static_cast<int>(syscall(SYS_mount_setattr, folder, path, flags, change, size));
}

inline int fsopen(const char* type, unsigned flags) {
  return static_cast<int>(syscall(SYS_fsopen, type, flags));
}

inline int fsconfig(int settings, unsigned action, const char* key, const void* value, int number) {
  return static_cast<int>(syscall(SYS_fsconfig, settings, action, key, value, number));
}

inline int fsmount(int settings, unsigned flags, unsigned attributes) {
  return static_cast<int>(syscall(SYS_fsmount, settings, flags, attributes));
}
#endif

namespace vaultc::exec {

inline constexpr std::uint64_t plain_files = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;
inline constexpr std::uint64_t read_only_files = plain_files | MOUNT_ATTR_RDONLY;

}  // namespace vaultc::exec
