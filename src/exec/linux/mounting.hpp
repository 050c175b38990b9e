#pragma once

// Mounts that vaultc makes itself. All but `guard_in` need Linux 5.12.
//
// A command may be running meanwhile, and may swap a folder for a link. So no path here is
// followed through a link: each is opened once, and mounted by its descriptor.

#include <cstdint>
#include <string>

#include "base/descriptor.hpp"
#include "base/path.hpp"

namespace vaultc::exec {

bool kernel_has_mount_attributes();

// The absolute `path`, taken from `root`. It may itself be a link. Invalid if there is none.
Descriptor open_without_links(int root, const std::string& path);
// A folder, or else a file.
FileKind kind_of_open(int file);

// These three give a mount that is attached nowhere yet, and throw if they cannot.
// `attributes` are MOUNT_ATTR_* flags.
Descriptor copy_of_tree(int source, std::uint64_t attributes);
using MountOptions = std::initializer_list<std::pair<const char*, const char*>>;
Descriptor new_file_system(const char* type, MountOptions options, std::uint64_t attributes);
// What cannot be opened, to stand for a file or for a folder.
Descriptor cover_for(FileKind kind, int null_device);

void attach(const Descriptor& mount, int target, const std::string& path_for_messages);
void make_read_only(int mount);

// Enters a running command's mount namespace for a moment, and guards `path` there.
void guard_in(const Descriptor& mount_namespace, const std::string& path, bool hides_it);

// Whether something is there that no mount covers. Linux before 5.8 does not say, which is a no.
bool is_bare_in(int root, const std::string& path);

}  // namespace vaultc::exec
