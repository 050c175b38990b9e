// A notice holds only the call's registers. Paths and addresses are read from the caller's memory,
// where another of its threads can change them before the kernel looks. So what is read here may
// explain a call or refuse it, but the mounts and Landlock are what confine it.

#include "exec/linux/call_arguments.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/uio.h>
#include <sys/un.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdio>
#include <cstring>

#include "base/format.hpp"
#include "gateway/sockets.hpp"

namespace vaultc::exec {
namespace {

using Registers = std::array<std::uint64_t, 6>;
using CallKind = Call::Kind;

// Which arguments give a path, and the folder that it starts from.
struct PathArguments {
  std::optional<std::size_t> folder;
  std::size_t path = 0;
};

struct CallShape {
  std::string_view name;
  CallKind kind = CallKind::other;
  PathArguments path;
  std::optional<PathArguments> source;
};

constexpr PathArguments plain(std::size_t path) { return {.path = path}; }
constexpr PathArguments relative(std::size_t folder) {
  return {.folder = folder, .path = folder + 1};
}

// The flags of an `open` say more.
constexpr CallShape call_shapes[] = {{"openat", CallKind::read, relative(0)},
                                     {"open", CallKind::read, plain(0)},
                                     {"openat2", CallKind::read, relative(0)},
                                     {"creat", CallKind::write_or_create, plain(0)},
                                     {"truncate", CallKind::write, plain(0)},
                                     {"execve", CallKind::execute, plain(0)},
                                     {"execveat", CallKind::execute, relative(0)},
                                     {"mkdir", CallKind::make_folder, plain(0)},
                                     {"mkdirat", CallKind::make_folder, relative(0)},
                                     {"mknod", CallKind::make_file, plain(0)},
                                     {"mknodat", CallKind::make_file, relative(0)},
                                     {"link", CallKind::make_file, plain(1), plain(0)},
                                     {"linkat", CallKind::make_file, relative(2), relative(0)},
                                     {"symlink", CallKind::make_link, plain(1)},
                                     {"symlinkat", CallKind::make_link, relative(1)},
                                     {"rename", CallKind::rename, plain(1), plain(0)},
                                     {"renameat", CallKind::rename, relative(2), relative(0)},
                                     {"renameat2", CallKind::rename, relative(2), relative(0)},
                                     {"unlink", CallKind::remove, plain(0)},
                                     {"unlinkat", CallKind::remove, relative(0)},
                                     {"rmdir", CallKind::remove, plain(0)}};

// As much as is there; gives how much that was.
std::size_t read_memory(pid_t thread, std::uint64_t address, void* into, std::size_t size) {
  const iovec local{.iov_base = into, .iov_len = size};
  const iovec remote{.iov_base = std::bit_cast<void*>(address), .iov_len = size};
  return std::max<ssize_t>(process_vm_readv(thread, &local, 1, &remote, 1, 0), 0);
}

std::string read_text(pid_t thread, std::uint64_t address) {
  constexpr std::size_t usual_size = 256;
  std::array<char, PATH_MAX> bytes;
  for (const std::size_t wanted : {usual_size, bytes.size()}) {
    const std::size_t size = read_memory(thread, address, bytes.data(), wanted);
    if (std::memchr(bytes.data(), '\0', size) != nullptr) return bytes.data();
  }
  return {};
}

// Reads a thread's memory a page at a time, since a program's arguments lie close together.
class PagedMemory {
 public:
  explicit PagedMemory(pid_t thread) : thread_(thread) {}

  // From `address` to the end of its page. Empty if that cannot be read.
  std::string_view at(std::uint64_t address) {
    const std::uint64_t start = address - address % bytes_.size();
    if (start != start_) {
      start_.reset();
      if (read_memory(thread_, start, bytes_.data(), bytes_.size()) != bytes_.size()) return {};
      start_ = start;
    }
    return std::string_view(bytes_.data(), bytes_.size()).substr(address - start);
  }

  std::optional<std::uint64_t> pointer_at(std::uint64_t address) {
    std::array<char, sizeof address> bytes{};
    for (char& byte : bytes) {
      const std::string_view rest = at(address++);
      if (rest.empty()) return std::nullopt;
      byte = rest[0];
    }
    return std::bit_cast<std::uint64_t>(bytes);
  }

 private:
  static constexpr std::size_t smallest_page = 4096;

  pid_t thread_;
  std::optional<std::uint64_t> start_;
  std::array<char, smallest_page> bytes_;
};

std::string path_of_descriptor(pid_t thread, int descriptor) {
  std::string path = host::real_disk().link_target(
      descriptor == AT_FDCWD ? format_text("/proc/{}/cwd", thread)
                             : format_text("/proc/{}/fd/{}", thread, descriptor));
  return is_absolute(path) ? path : "";
}

int folder_in(const Registers& arguments, PathArguments where) {
  return where.folder ? static_cast<int>(arguments[*where.folder]) : AT_FDCWD;
}

CallKind kind_of_opening(const Call& call, std::uint64_t after_path) {
  open_how how{.flags = after_path};
  if (call.name == "openat2") read_memory(call.thread, after_path, &how, sizeof how);
  if ((how.flags & O_PATH) != 0 || (how.flags & O_TMPFILE) == O_TMPFILE) return CallKind::other;
  if ((how.flags & O_CREAT) != 0)
    return (how.flags & O_EXCL) != 0 ? CallKind::make_file : CallKind::write_or_create;
  return (how.flags & (O_ACCMODE | O_TRUNC)) != 0 ? CallKind::write : CallKind::read;
}

// `execveat` can run the descriptor itself.
void read_start(Call& call, const Registers& arguments, PathArguments where) {
  constexpr std::size_t flags = 4;
  call.arguments_address = arguments[where.path + 1];
  call.variables_address = arguments[where.path + 2];
  if (!where.folder || (arguments[flags] & AT_EMPTY_PATH) == 0) return;
  char first = 1;
  read_memory(call.thread, call.path_address, &first, 1);
  if (first == '\0') call.path = path_of_descriptor(call.thread, folder_in(arguments, where));
}

void read_connection(Call& call, const Registers& arguments) {
  gateway::SocketAddress target;
  const std::size_t size = std::min<std::size_t>(arguments[2], sizeof(sockaddr_un));
  read_memory(call.thread, arguments[1], &target.storage, size);
  call.socket = static_cast<int>(arguments[0]);
  if (target.storage.ss_family == AF_INET || target.storage.ss_family == AF_INET6) {
    call.kind = CallKind::connect_to_address;
    call.address = target.address();
    call.port = target.port();
  } else if (target.storage.ss_family == AF_UNIX) {
    // The storage is larger than the address, so the path ends. An abstract name is empty here.
    const char* path =
        reinterpret_cast<const char*>(&target.storage) + offsetof(sockaddr_un, sun_path);
    call.path = made_absolute(call.thread, AT_FDCWD, path);
    if (!call.path.empty()) call.kind = CallKind::connect_to_path;
  }
}

}  // namespace

void read_arguments(Call& call, const Registers& arguments) {
  if (call.name == "connect") return read_connection(call, arguments);
  if (call.name == "ioctl") call.kind = CallKind::take_terminal;  // no other request is shown to us
  const CallShape* shape = std::ranges::find(call_shapes, call.name, &CallShape::name);
  if (shape == std::end(call_shapes)) return;

  call.path_address = arguments[shape->path.path];
  call.path_as_given = read_text(call.thread, call.path_address);
  call.path = made_absolute(call.thread, folder_in(arguments, shape->path), call.path_as_given);
  call.kind = shape->kind == CallKind::read ? kind_of_opening(call, arguments[shape->path.path + 1])
                                            : shape->kind;
  if (call.kind == CallKind::execute) return read_start(call, arguments, shape->path);
  if (call.path.empty()) {
    call.kind = call.kind == CallKind::read ? CallKind::other : CallKind::unreadable;
    return;
  }
  if (shape->source)
    call.source = made_absolute(call.thread, folder_in(arguments, *shape->source),
                                read_text(call.thread, arguments[shape->source->path]));
  constexpr std::size_t rename_flags = 4;
  call.swaps = call.name == "renameat2" && (arguments[rename_flags] & RENAME_EXCHANGE) != 0;
}

Starting::Outlook read_strings(pid_t thread, std::uint64_t list,
                               std::vector<std::string>& strings) {
  using Outlook = Starting::Outlook;
  constexpr std::size_t most_that_linux_takes = std::size_t{6} << 20;  // with their pointers
  if (list == 0) return Outlook::runs;
  PagedMemory pointers(thread);
  PagedMemory texts(thread);
  std::size_t size = 0;
  for (std::uint64_t slot = list;; slot += sizeof slot) {
    const std::optional<std::uint64_t> address = pointers.pointer_at(slot);
    if (!address) return Outlook::unreadable;
    if (*address == 0) return Outlook::runs;
    std::string& argument = strings.emplace_back();
    for (bool has_ended = false; !has_ended;) {
      const std::string_view rest = texts.at(*address + argument.size());
      if (rest.empty()) return Outlook::unreadable;
      argument += rest.substr(0, rest.find('\0'));
      has_ended = rest.find('\0') != std::string_view::npos;
      if (size + argument.size() > most_that_linux_takes) return Outlook::too_long;
    }
    size += argument.size() + 1 + sizeof slot;
  }
}

std::string made_absolute(pid_t thread, int folder, const std::string& path) {
  if (path.empty() || is_absolute(path)) return path;
  const std::string start = path_of_descriptor(thread, folder);
  return start.empty() ? "" : child_path(start, path);
}

bool path_changes(const Call& call) {
  constexpr int looks = 6;
  for (int look = 0; look < looks; ++look) {
    if (read_text(call.thread, call.path_address) != call.path_as_given) return true;
  }
  return false;
}

}  // namespace vaultc::exec
