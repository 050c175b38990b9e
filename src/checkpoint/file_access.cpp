#include "checkpoint/file_access.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/sizes.hpp"

namespace vaultc::checkpoint {
namespace {

constexpr int folder_flags = O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

// After an `open` that was refused. Leaves `errno` as that did, and `before` as the file was.
bool lend_rights(int parent, const std::string& name, mode_t needed, struct stat& before) {
  if (errno != EACCES) return false;
  const bool has_lent = fstatat(parent, name.c_str(), &before, AT_SYMLINK_NOFOLLOW) == 0 &&
                        before.st_uid == geteuid() &&
                        fchmodat(parent, name.c_str(), (before.st_mode | needed) & ALLPERMS,
                                 AT_SYMLINK_NOFOLLOW) == 0;
  errno = EACCES;
  return has_lent;
}

// False, with `errno` set, if the folder cannot be read to its end.
template <typename Visit>
bool for_each_name(int folder, const Visit& visit) {
#ifdef __linux__
  // `fdopendir` would make five more calls for each folder.
  alignas(dirent64) std::array<char, 32 * kibibyte> block;
  long size = 0;
  while ((size = syscall(SYS_getdents64, folder, block.data(), block.size())) > 0) {
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(block.data() + at);
      visit(entry->d_name);
      at += entry->d_reclen;
    }
  }
  return size == 0;
#else
  Descriptor copy(fcntl(folder, F_DUPFD_CLOEXEC, 0));
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(copy ? fdopendir(copy.get()) : nullptr,
                                                   closedir);
  if (!stream) return false;
  copy.release();
  while (true) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) return errno == 0;
    visit(entry->d_name);
  }
#endif
}

}  // namespace

void throw_failure(const std::string& path, std::string_view action) {
  throw file_error(path, ErrorCode::checkpoint,
                   format_text("cannot {} this: {}", action, std::strerror(errno)));
}

bool read_at(int file, std::uint64_t offset, std::size_t size, std::string& into) {
  into.resize(size);
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count =
        pread(file, into.data() + filled, size - filled, static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  into.resize(filled);
  return true;
}

std::vector<std::string> names_in(int folder, const std::string& path) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view name) {
    if (name != "." && name != "..") names.emplace_back(name);
  };
  if (!for_each_name(folder, add) && errno != ENOENT) throw_failure(path, "list");
  std::ranges::sort(names);
  // A name that is being moved can come twice.
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::vector<std::string> names_in(const std::string& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!opened) throw_failure(folder, "list");
  return names_in(opened.get(), folder);
}

void sync_folder(const std::string& folder) {
  const Descriptor opened(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some file systems have nothing to do for a folder, and say so.
  if (!opened || (fsync(opened.get()) != 0 && errno != EINVAL)) throw_failure(folder, "write");
}

Descriptor open_file_in(int folder, const std::string& name) {
  constexpr int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  Descriptor file(openat(folder, name.c_str(), flags));
  struct stat before {};
  if (file || !lend_rights(folder, name, S_IRUSR, before)) return file;
  file.reset(openat(folder, name.c_str(), flags));
  const int cause = errno;
  if (fchmodat(folder, name.c_str(), before.st_mode & ALLPERMS, AT_SYMLINK_NOFOLLOW) != 0)
    return {};
  errno = cause;
  return file;
}

OpenFolder::OpenFolder(int parent, const std::string& name, mode_t needed)
    : folder_(openat(parent, name.c_str(), O_RDONLY | folder_flags)) {
  if (!folder_) {
    has_lent_rights_ = lend_rights(parent, name, needed, status_);
    if (has_lent_rights_) folder_.reset(openat(parent, name.c_str(), O_RDONLY | folder_flags));
  } else if (fstat(get(), &status_) != 0) {
    folder_.reset();
  } else if ((status_.st_mode & needed) != needed && status_.st_uid == geteuid()) {
    has_lent_rights_ = fchmod(get(), (status_.st_mode | needed) & ALLPERMS) == 0;
  }
}

OpenFolder::~OpenFolder() {
  if (folder_ && has_lent_rights_) fchmod(get(), status_.st_mode & ALLPERMS);
}

}  // namespace vaultc::checkpoint
