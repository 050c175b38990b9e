#include "exec/linux/session_tree.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "exec/common/child.hpp"
#include "exec/linux/mount_calls.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/overlays.hpp"
#include "exec/linux/root_builder.hpp"

namespace vaultc::exec {
namespace {

using bwrap::Mount;

void must(long result, const std::string& action) {
  if (result < 0) throw_system_error(action);
}

void pivot_into(int root, const char* place_for_old_root) {
  must(fchdir(root), "enter the new root");
  must(syscall(SYS_pivot_root, ".", place_for_old_root), "change the root");
}

class Store {
 public:
  explicit Store(const recipe::Recipe& recipe) : recipe_(recipe) {}

  Descriptor build_root() {
    const Descriptor host = must_open(store_.get(), "/host");
    const Descriptor place = must_open(store_.get(), "/new");
    RootBuilder builder(host.get(), place.get());
    for (const Mount& mount : recipe_.mounts) {
      if (const Descriptor shared = take(mount)) {
        builder.add(mount, shared);
      } else {
        builder.add(mount);
      }
      if (mount.kind == Mount::Kind::devices)
        add_terminals(builder.root(), host.get(), terminal_name());
    }
    return std::move(builder).finish();
  }

 private:
  // Invalid for a mount that is made from the host's files.
  Descriptor take(const Mount& mount) {
    const auto copy_of = [&](const std::string& path, std::uint64_t attributes) {
      return copy_of_tree(must_open(store_.get(), path).get(), attributes);
    };
    switch (mount.kind) {
      case Mount::Kind::scratch: return copy_of(place_in_store(recipe::layer_for(mount.path)), 0);
      // A folder further down, on the way to a restricted name, is the shared one too.
      case Mount::Kind::temporary:
        return copy_of_tree(make_if_missing(store_.get(), mount.path, FileKind::folder).get(), 0);
      case Mount::Kind::devices: return copy_of("/dev", 0);
      case Mount::Kind::processes:
        return copy_of("/proc",
                       recipe_.has_read_only_proc || mount.is_read_only ? MOUNT_ATTR_RDONLY : 0);
      case Mount::Kind::private_file: return private_file(mount.descriptor);
      default: return {};
    }
  }

  Descriptor private_file(int number) {
    constexpr mode_t file_mode = 0644;
    if (!own_) put_at(store_.get(), "/own", own_ = new_tmpfs("0700"));
    const std::string name = std::to_string(number);
    const Descriptor file(
        openat(own_.get(), name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, file_mode));
    const auto index = static_cast<std::size_t>(number - recipe::first_private_descriptor);
    if (!write_all(file.get(), recipe_.private_files.at(index).content))
      throw_system_error("write a private file");
    return copy_of_tree(file.get(), read_only_files);
  }

  const recipe::Recipe& recipe_;
  Descriptor store_{open("/", O_PATH | O_CLOEXEC)};
  Descriptor own_;
};

}  // namespace

bool build_store(bool wants_fresh_proc) {
  const PlainMask mask;
  must(mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr), "detach the mounts");
  // Any folder will do to hang it on: once it is the root, that folder shows again.
  const Descriptor store = new_tmpfs("0755");
  attach(store, Descriptor(open("/proc", O_PATH | O_CLOEXEC)).get(), "the store");
  for (const char* path : {"/host", "/own", "/new"})
    make_if_missing(store.get(), path, FileKind::folder);
  pivot_into(store.get(), "host");

  const Descriptor host = must_open(store.get(), "/host");
  put_at(store.get(), "/tmp", new_tmpfs("1777"));
  add_devices(store.get(), host.get());
  make_if_missing(store.get(), "/proc", FileKind::folder);
  // This fails where a container has masked part of its own.
  if (wants_fresh_proc &&
      mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0)
    return true;
  put_at(store.get(), "/proc", copy_of_tree(must_open(host.get(), "/proc").get(), plain_files));
  return false;
}

void build_root_from_store(const recipe::Recipe& recipe) {
  const PlainMask mask;
  // The old root ends up on top of the new one, from where it can be taken off.
  pivot_into(Store(recipe).build_root().get(), ".");
  must(umount2(".", MNT_DETACH), "drop the store");
  enter_folder(recipe.working_folder);
}

}  // namespace vaultc::exec
