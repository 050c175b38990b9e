#include "engine/session/session_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdio>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vaultc::engine {
namespace {

constexpr std::size_t largest_copy = std::size_t{64} << 20;
constexpr int to_read = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

Descriptor folder_below(const Descriptor& top, std::string_view way, bool makes_it) {
  Descriptor folder(openat(top.get(), ".", to_read));
  for (const std::string_view part : split(way, '/')) {
    if (part.empty()) continue;
    const std::string name(part);
    if (makes_it) mkdirat(folder.get(), name.c_str(), S_IRWXU);
    folder.reset(openat(folder.get(), name.c_str(), to_read | O_DIRECTORY));
  }
  return folder;
}

void copy_file(const Descriptor& from, const Descriptor& to, std::string_view path) {
  const std::string name(base_name(path));
  const Descriptor source(
      openat(folder_below(from, parent_path(path), false).get(), name.c_str(), to_read));
  struct stat found {};
  if (fstat(source.get(), &found) != 0 || !S_ISREG(found.st_mode) || found.st_nlink != 1 ||
      found.st_uid != geteuid())
    return;
  const std::optional<std::string> content = read_all(source.get(), largest_copy);
  if (!content) return;

  const Descriptor folder = folder_below(to, parent_path(path), true);
  const std::string draft = format_text(".vaultc-copy-{}", getpid());
  const Descriptor copy(openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               found.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO)));
  if (!copy) return;
  if (!write_all(copy.get(), *content) ||
      renameat(folder.get(), draft.c_str(), folder.get(), name.c_str()) != 0)
    unlinkat(folder.get(), draft.c_str(), 0);
}

}  // namespace

void copy_into_session(const exec::Entrance& entrance, std::span<const std::string> paths,
                       int source) {
  constexpr std::string_view hosts_folder = "/tmp";
  if (paths.empty()) return;
  const Descriptor from(source >= 0
                            ? openat(source, ".", to_read)
                            : open(std::string(hosts_folder).c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor to = exec::open_temporary_folder(entrance);
  for (const std::string_view path : paths) {
    if (path != hosts_folder && is_within(path, hosts_folder))
      copy_file(from, to, path.substr(hosts_folder.size()));
  }
}

std::string take_from_session(const exec::Entrance& entrance, const std::string& name) {
  const Descriptor folder = exec::open_temporary_folder(entrance);
  const Descriptor file(openat(folder.get(), name.c_str(), to_read));
  unlinkat(folder.get(), name.c_str(), 0);
  struct stat found {};
  if (fstat(file.get(), &found) != 0 || !S_ISREG(found.st_mode)) return {};
  return read_all(file.get(), PATH_MAX).value_or("");
}

}  // namespace vaultc::engine
