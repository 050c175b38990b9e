#include "host/remove_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <string_view>

namespace vaultc::host {
namespace {

// Each level holds a descriptor.
constexpr int deepest_removal = 500;

bool remove_entry(int parent, const char* name, int depth) {
  if (unlinkat(parent, name, 0) == 0 || errno == ENOENT) return true;
  if (unlinkat(parent, name, AT_REMOVEDIR) == 0) return true;
  if (depth == deepest_removal) return false;
  if (fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW) != 0) return false;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(folder < 0 ? nullptr : fdopendir(folder),
                                                    closedir);
  if (!entries) return false;
  while (const dirent* entry = readdir(entries.get())) {
    const std::string_view inner = entry->d_name;
    if (inner != "." && inner != "..") remove_entry(folder, entry->d_name, depth + 1);
  }
  return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

}  // namespace

bool remove_tree(const std::string& path) { return remove_entry(AT_FDCWD, path.c_str(), 0); }

}  // namespace vaultc::host
