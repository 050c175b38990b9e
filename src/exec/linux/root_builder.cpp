#include "exec/linux/root_builder.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "exec/linux/mounting.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {
namespace {

// Some hosts make one device a link to another, as `random` to `urandom`.
Descriptor open_device(int host, const std::string& path) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT};
  Descriptor file(static_cast<int>(syscall(SYS_openat2, host, path.c_str(), &how, sizeof how)));
  if (!file) throw_system_error("find " + path);
  return file;
}

}  // namespace

Descriptor must_open(int root, const std::string& path) {
  Descriptor file = open_without_links(root, path);
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw_system_error("find " + path);
  if (S_ISLNK(status.st_mode)) throw Error(ErrorCode::sandbox, path + " has become a link");
  return file;
}

Descriptor make_if_missing(int root, const std::string& path, FileKind kind) {
  constexpr mode_t folder_mode = 0755;
  constexpr mode_t file_mode = 0644;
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
  attach(mount, make_if_missing(root, path, kind_of_open(mount.get())).get(), path);
}

Descriptor new_tmpfs(const char* mode) {
  return new_file_system("tmpfs", {{"mode", mode}}, plain_files);
}

void add_devices(int root, int host) {
  put_at(root, "/dev", new_tmpfs("0755"));
  for (const std::string_view name : split_words("null zero full random urandom tty")) {
    const std::string path = child_path("/dev", name);
    put_at(root, path, copy_of_tree(open_device(host, path).get(), MOUNT_ATTR_NOSUID));
  }
  make_if_missing(root, "/dev/pts", FileKind::folder);
  make_if_missing(root, "/dev/shm", FileKind::folder);
  constexpr std::pair<const char*, const char*> links[] = {
      {"dev/stdin", "/proc/self/fd/0"},  {"dev/stdout", "/proc/self/fd/1"},
      {"dev/stderr", "/proc/self/fd/2"}, {"dev/fd", "/proc/self/fd"},
      {"dev/core", "/proc/kcore"},       {"dev/ptmx", "pts/ptmx"}};
  for (const auto& [name, target] : links) {
    if (symlinkat(target, root, name) != 0) throw_system_error("fill /dev");
  }
}

void add_terminals(int root, int host, const std::string& console) {
  // Its own, so that no other command can read what is typed into one.
  put_at(root, "/dev/pts",
         new_file_system("devpts", {{"ptmxmode", "0666"}, {"mode", "620"}},
                         MOUNT_ATTR_NOSUID | MOUNT_ATTR_NOEXEC));
  if (console.empty()) return;
  // So that the command's terminal, which is the host's, has a name.
  if (const Descriptor terminal = open_without_links(host, console))
    put_at(root, "/dev/console", copy_of_tree(terminal.get(), MOUNT_ATTR_NOSUID));
}

std::string terminal_name() {
  if (isatty(STDOUT_FILENO) == 0) return {};
  return host::real_disk().link_target("/proc/self/fd/1");
}

void RootBuilder::add(const bwrap::Mount& mount) {
  if (mount.kind == bwrap::Mount::Kind::link) return add_link(mount);
  add(mount, make(mount));
  if (mount.kind == bwrap::Mount::Kind::hidden_folder && mount.has_children)
    hidden_folders_.push_back(mount.path);
}

void RootBuilder::add(const bwrap::Mount& mount, const Descriptor& made) {
  if (mount.path == "/") {
    attach(made, place_, mount.path);
    root_.reset(fcntl(made.get(), F_DUPFD_CLOEXEC, 0));
  } else if (mount.on_host_tree) {
    attach(made, must_open(root(), mount.path).get(), mount.path);
  } else {
    put_at(root(), mount.path, made);
  }
}

Descriptor RootBuilder::finish() && {
  // Last, because the mounts inside them needed their places made.
  for (const std::string& path : hidden_folders_) make_read_only(must_open(root(), path).get());
  return std::move(root_);
}

Descriptor RootBuilder::make(const bwrap::Mount& mount) const {
  using Kind = bwrap::Mount::Kind;
  const auto copy_of = [&](const std::string& path, std::uint64_t attributes) {
    return copy_of_tree(must_open(host_, path).get(), attributes);
  };
  switch (mount.kind) {
    case Kind::read_only: return copy_of(mount.path, read_only_files);
    case Kind::writable: return copy_of(mount.path, plain_files);
    case Kind::device: return copy_of(mount.path, MOUNT_ATTR_NOSUID);
    case Kind::hidden_file:
      return copy_of("/dev/null", mount.reads_as_empty ? MOUNT_ATTR_RDONLY | MOUNT_ATTR_NOSUID
                                                       : read_only_files);
    case Kind::hidden_folder:
      if (!mount.has_children) return cover_for(FileKind::folder, -1);
      return new_tmpfs(mount.path == "/" ? "0755" : "0111");
    case Kind::scratch:
    case Kind::temporary:
    case Kind::devices:
    case Kind::processes:
    case Kind::private_file:
    case Kind::link: break;
  }
  throw Error(ErrorCode::internal, mount.path + " is not made from the host's files");
}

// An earlier command may have made it in a shared folder already.
void RootBuilder::add_link(const bwrap::Mount& mount) const {
  const Descriptor parent =
      make_if_missing(root(), std::string(parent_path(mount.path)), FileKind::folder);
  const std::string name(base_name(mount.path));
  if (symlinkat(mount.target.c_str(), parent.get(), name.c_str()) != 0 && errno != EEXIST)
    throw_system_error("make the link " + mount.path);
}

}  // namespace vaultc::exec
