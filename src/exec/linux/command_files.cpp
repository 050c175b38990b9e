#include "exec/linux/command_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "base/text.hpp"
#include "exec/linux/mounting.hpp"
#include "exec/linux/processes.hpp"

namespace vaultc::exec {
namespace {

const char* from_root(const std::string& path) { return path == "/" ? "." : path.c_str() + 1; }

bool means_itself(const std::string& path) {
  return path == "/proc/self" || path == "/proc/thread-self";
}

host::FileStatus status_in(int folder, const char* name) {
  struct stat found {};
  if (fstatat(folder, name, &found, AT_SYMLINK_NOFOLLOW) != 0) return {};
  return host::status_of(found);
}

// Most paths hold no link, and the kernel can confirm that in one call.
std::optional<Found> find_plain(int root, const std::string& path, LastLink last) {
  if (has_text(path, "/..")) return std::nullopt;
  Found found{.path = normal_path(path, "/"), .has_parent = true};
  const Descriptor folder = open_without_links(root, child_path(parent_path(found.path), "."));
  if (!folder) return std::nullopt;
  found.status = status_in(folder.get(), found.path.c_str() + found.path.rfind('/') + 1);
  if (found.path == "/" || (found.status.kind == FileKind::link && last == LastLink::follow))
    return std::nullopt;
  return found;
}

}  // namespace

host::FileStatus CommandDisk::status(const std::string& path) const {
  return means_itself(path) ? host::FileStatus{.kind = FileKind::link}
                            : status_for_command(root_, path);
}

std::string CommandDisk::link_target(const std::string& path) const {
  if (means_itself(path)) return innermost_id(thread_);
  std::array<char, PATH_MAX> target;
  const ssize_t size = readlinkat(root_, from_root(path), target.data(), target.size());
  return {target.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

host::FileStatus status_for_command(int root, const std::string& path) {
  return status_in(root, from_root(path));
}

Found find_for_command(int root, pid_t thread, const std::string& path, LastLink last) {
  if (std::optional<Found> found = find_plain(root, path, last)) return std::move(*found);

  const std::string_view trimmed = std::string_view(path).substr(0, path.find_last_not_of('/') + 1);
  const std::string_view name = trimmed.substr(trimmed.rfind('/') + 1);
  const bool keeps_name = last == LastLink::keep && !name.empty() && name != "." && name != "..";
  const host::Resolved resolved = host::resolve(
      CommandDisk(root, thread), keeps_name ? trimmed.substr(0, trimmed.rfind('/') + 1) : path);

  Found found{.path = keeps_name ? child_path(resolved.path, name) : resolved.path};
  found.status = status_for_command(root, found.path);
  found.has_parent =
      status_for_command(root, std::string(parent_path(found.path))).kind == FileKind::folder;
  found.is_through_proc = std::ranges::any_of(
      resolved.links, [](const std::string& link) { return is_within(link, "/proc"); });
  return found;
}

}  // namespace vaultc::exec
