#include "exec/linux/session_tree.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/common/child.hpp"
#include "exec/linux/mount_calls.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/overlays.hpp"

namespace vaultc::exec {
namespace {

using bwrap::Mount;

constexpr std::uint64_t plain_files = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV;
constexpr std::uint64_t read_only_files = plain_files | MOUNT_ATTR_RDONLY;
constexpr mode_t folder_mode = 0755;
constexpr mode_t file_mode = 0644;

void must(long result, const std::string& action) {
  if (result < 0) throw_system_error(action);
}

Descriptor must_open(int root, const std::string& path) {
  Descriptor file = open_without_links(root, path);
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw_system_error("find " + path);
  if (S_ISLNK(status.st_mode)) throw Error(ErrorCode::sandbox, path + " has become a link");
  return file;
}

Descriptor new_tmpfs(const char* mode) {
  return new_file_system("tmpfs", {{"mode", mode}}, plain_files);
}

bool is_folder(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 && S_ISDIR(status.st_mode);
}

// Inside a file system of ours, where what is missing can be made. Another command may be there
// too.
Descriptor make_if_missing(int root, const std::string& path, FileKind kind) {
  if (!open_without_links(root, path)) {
    const Descriptor parent =
        make_if_missing(root, std::string(parent_path(path)), FileKind::folder);
    const std::string name(base_name(path));
    if (kind == FileKind::folder) {
      mkdirat(parent.get(), name.c_str(), folder_mode);
    } else {
      mknodat(parent.get(), name.c_str(), S_IFREG | file_mode, 0);
    }
  }
  return must_open(root, path);
}

void put_at(int root, const std::string& path, const Descriptor& mount) {
  const FileKind kind = is_folder(mount.get()) ? FileKind::folder : FileKind::file;
  attach(mount, make_if_missing(root, path, kind).get(), path);
}

// The same as bubblewrap's `--dev`.
void fill_devices(int store, int host) {
  put_at(store, "/dev", new_tmpfs("0755"));
  for (const std::string_view name : split_words("null zero full random urandom tty")) {
    const std::string path = child_path("/dev", name);
    put_at(store, path, copy_of_tree(must_open(host, path).get(), MOUNT_ATTR_NOSUID));
  }
  make_if_missing(store, "/dev/pts", FileKind::folder);
  make_if_missing(store, "/dev/shm", FileKind::folder);
  constexpr std::pair<const char*, const char*> links[] = {{"dev/stdin", "/proc/self/fd/0"},
                                                           {"dev/stdout", "/proc/self/fd/1"},
                                                           {"dev/stderr", "/proc/self/fd/2"},
                                                           {"dev/fd", "/proc/self/fd"},
                                                           {"dev/ptmx", "pts/ptmx"}};
  for (const auto& [name, target] : links) must(symlinkat(target, store, name), "fill /dev");
}

void pivot_into(int root, const char* place_for_old_root) {
  must(fchdir(root), "enter the new root");
  must(syscall(SYS_pivot_root, ".", place_for_old_root), "change the root");
}

// Modes must not depend on the user's mask.
class PlainMask {
 public:
  PlainMask() = default;
  PlainMask(const PlainMask&) = delete;
  ~PlainMask() { umask(saved_); }

 private:
  mode_t saved_ = umask(0);
};

class RootBuilder {
 public:
  explicit RootBuilder(const recipe::Recipe& recipe)
      : recipe_(recipe),
        store_(open("/", O_PATH | O_CLOEXEC)),
        host_(must_open(store_.get(), "/host")) {}

  void build() {
    for (const Mount& mount : recipe_.mounts) add(mount);
    // Last, because the mounts inside them needed their places made.
    for (const Descriptor& folder : hidden_folders_) make_read_only(folder.get());
    // The old root ends up on top of the new one, from where it can be taken off.
    pivot_into(root_.get(), ".");
    must(umount2(".", MNT_DETACH), "drop the store");
  }

 private:
  void add(const Mount& mount) {
    if (mount.kind == Mount::Kind::link) return add_link(mount);
    Descriptor made = make(mount);
    if (mount.path == "/") {
      put_at(store_.get(), "/new", made);
      root_.reset(dup(made.get()));
    } else if (mount.on_host_tree) {
      attach(made, must_open(root_.get(), mount.path).get(), mount.path);
    } else {
      put_at(root_.get(), mount.path, made);
    }
    if (mount.kind == Mount::Kind::devices) add_terminals();
    if (mount.kind == Mount::Kind::hidden_folder && mount.has_children)
      hidden_folders_.push_back(std::move(made));
  }

  Descriptor make(const Mount& mount) {
    const auto from_host = [&](std::uint64_t attributes) {
      return copy_of_tree(must_open(host_.get(), mount.path).get(), attributes);
    };
    const auto from_store = [&](const std::string& path, std::uint64_t attributes) {
      return copy_of_tree(must_open(store_.get(), path).get(), attributes);
    };
    switch (mount.kind) {
      case Mount::Kind::read_only: return from_host(read_only_files);
      case Mount::Kind::writable: return from_host(plain_files);
      case Mount::Kind::device: return from_host(MOUNT_ATTR_NOSUID);
      case Mount::Kind::hidden_file:
        return from_store("/dev/null", mount.reads_as_empty ? MOUNT_ATTR_RDONLY : read_only_files);
      case Mount::Kind::hidden_folder:
        if (!mount.has_children) return cover_for(FileKind::folder, -1);
        return new_tmpfs(mount.path == "/" ? "0755" : "0111");
      case Mount::Kind::scratch:
        return from_store(place_in_store(recipe::layer_for(mount.path)), 0);
      // A folder further down, on the way to a restricted name, is the shared one too.
      case Mount::Kind::temporary:
        return copy_of_tree(make_if_missing(store_.get(), mount.path, FileKind::folder).get(), 0);
      case Mount::Kind::devices: return from_store("/dev", 0);
      case Mount::Kind::processes:
        return from_store("/proc",
                          recipe_.has_read_only_proc || mount.is_read_only ? MOUNT_ATTR_RDONLY : 0);
      case Mount::Kind::private_file: return private_file(mount.descriptor);
      case Mount::Kind::link: break;
    }
    throw Error(ErrorCode::internal, "a link is not a mount");
  }

  Descriptor private_file(int number) {
    if (!own_) put_at(store_.get(), "/own", own_ = new_tmpfs("0700"));
    const std::string name = std::to_string(number);
    const Descriptor file(
        openat(own_.get(), name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, file_mode));
    const auto index = static_cast<std::size_t>(number - recipe::first_private_descriptor);
    if (!write_all(file.get(), recipe_.private_files.at(index).content))
      throw_system_error("write a private file");
    return copy_of_tree(file.get(), read_only_files);
  }

  // An earlier command may have made it in the shared folder already.
  void add_link(const Mount& mount) const {
    const Descriptor parent =
        make_if_missing(root_.get(), std::string(parent_path(mount.path)), FileKind::folder);
    const std::string name(base_name(mount.path));
    if (symlinkat(mount.target.c_str(), parent.get(), name.c_str()) != 0 && errno != EEXIST)
      throw_system_error("make the link " + mount.path);
  }

  void add_terminals() const {
    // Its own, so that no other command can read what is typed into one.
    put_at(root_.get(), "/dev/pts",
           new_file_system("devpts", {{"ptmxmode", "0666"}, {"mode", "620"}},
                           MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC));
    // So that the command's terminal, which is the host's, has a name.
    std::array<char, PATH_MAX> name{};
    if (isatty(STDOUT_FILENO) == 0 ||
        readlink("/proc/self/fd/1", name.data(), name.size() - 1) <= 0)
      return;
    if (const Descriptor terminal = open_without_links(host_.get(), name.data()))
      put_at(root_.get(), "/dev/console", copy_of_tree(terminal.get(), MOUNT_ATTR_NOSUID));
  }

  const recipe::Recipe& recipe_;
  Descriptor store_;
  Descriptor host_;
  Descriptor own_;
  Descriptor root_;
  std::vector<Descriptor> hidden_folders_;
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
  fill_devices(store.get(), host.get());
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
  RootBuilder(recipe).build();
  enter_folder(recipe.working_folder);
}

}  // namespace vaultc::exec
