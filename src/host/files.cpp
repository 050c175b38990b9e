#include "host/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <tuple>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/path.hpp"
#include "host/disk.hpp"
#include "host/real_folder.hpp"

namespace vaultc::host {
namespace {

[[noreturn]] void throw_file_error(const std::string& path, std::string_view action) {
  throw file_error(path, ErrorCode::file,
                   format_text("cannot {} this: {}", action, std::strerror(errno)));
}

std::string read_open_file(const Descriptor& file, const std::string& path, std::size_t limit,
                           bool regular_only) {
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) throw_file_error(path, "read");
  if (S_ISDIR(status.st_mode) || (regular_only && !S_ISREG(status.st_mode))) {
    throw file_error(path, ErrorCode::file, "this is not a regular file");
  }
  std::optional<std::string> content = read_all(file.get(), limit);
  if (!content)
    throw file_error(path, ErrorCode::limit,
                     format_text("this file is larger than {} MiB", limit >> 20));
  return std::move(*content);
}

Descriptor open_without_links(const std::string& path) {
  constexpr int flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC;
#ifdef __APPLE__
  return Descriptor(open(path.c_str(), flags | O_NOFOLLOW_ANY));
#else
  Descriptor folder = open_real_folder(parent_path(path));
  if (!folder) return folder;
  return Descriptor(openat(folder.get(), std::string(base_name(path)).c_str(), flags | O_NOFOLLOW));
#endif
}

// As a writer leaves it that was killed, or that met a full disk in an earlier release.
bool ends_within_a_line(const std::string& path, off_t size) {
  if (size == 0) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  char last = '\n';
  return file && pread(file.get(), &last, 1, size - 1) == 1 && last != '\n';
}

}  // namespace

std::string read_file(const std::string& path, std::size_t limit) {
  return read_open_file(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), path, limit, false);
}

std::optional<std::string> read_file_if_present(const std::string& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  return read_open_file(file, path, limit, true);
}

std::string read_file_without_links(const std::string& path, std::size_t limit) {
  return read_open_file(open_without_links(path), path, limit, true);
}

bool is_denied(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return !file && (errno == EACCES || errno == EPERM);
}

void replace_file(const std::string& path, std::string_view content, mode_t new_mode) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {  // such as /dev/stdout, which must not be replaced
    const Descriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (!stream || !write_all(stream.get(), content)) throw_file_error(path, "write");
    return;
  }
  const std::string target = locate(path).path;
  std::string draft;
  Descriptor file;
  for (int attempt = 0; !file; ++attempt) {
    draft = child_path(parent_path(target), format_text(".vaultc-{}-{}.tmp", getpid(), attempt));
    file.reset(
        open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : new_mode));
    if (!file && errno != EEXIST) throw_file_error(path, "write");
  }
  // Only root can give a file away; anyone else becomes its owner, as with an editor.
  const bool described =
      !exists || ((fchown(file.get(), old.st_uid, old.st_gid) == 0 || geteuid() != 0) &&
                  fchmod(file.get(), old.st_mode & 07777) == 0);
  if (!described || !write_all(file.get(), content) || fsync(file.get()) != 0 ||
      rename(draft.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw_file_error(path, "write");
  }
}

void append_to_file(const std::string& path, std::string_view line) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
  struct stat before {};
  if (!file || flock(file.get(), LOCK_EX) != 0 || fstat(file.get(), &before) != 0)
    throw_file_error(path, "write");
  const bool is_regular = S_ISREG(before.st_mode);
  std::string text(line);
  if (is_regular && ends_within_a_line(path, before.st_size)) text.insert(0, "\n");
  if (write_all(file.get(), text)) return;
  const int cause = errno;
  // If this fails too, the next writer ends the line.
  if (is_regular) std::ignore = ftruncate(file.get(), before.st_size);
  errno = cause;
  throw_file_error(path, "write");
}

void make_folders(const std::string& path, mode_t mode) {
  if (mkdir(path.c_str(), mode) == 0 || errno == EEXIST) return;
  if (errno == ENOENT && parent_path(path) != path) {
    make_folders(std::string(parent_path(path)), mode);
    if (mkdir(path.c_str(), mode) == 0 || errno == EEXIST) return;
  }
  throw_file_error(path, "create");
}

Descriptor lock(const std::string& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || flock(file.get(), LOCK_EX) != 0) throw_file_error(path, "lock");
  return file;
}

}  // namespace vaultc::host
