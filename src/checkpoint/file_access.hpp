#pragma once

// Files by descriptor. A command may change the workspace while we look at it, so nothing in it is
// ever opened by a path: only by one name in a folder that is open, and never through a link.

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"

namespace vaultc::checkpoint {

// Throws "cannot ACTION this: " and the text of `errno`.
[[noreturn]] void throw_failure(const std::string& path, std::string_view action);

// Fills `into` with `size` bytes, or fewer at the file's end. False, with `errno` set, on failure.
bool read_at(int file, std::uint64_t offset, std::size_t size, std::string& into);

// Sorted. Throws if the folder cannot be listed whole.
std::vector<std::string> names_in(int folder, const std::string& path);
// The same for one of the store's own folders.
std::vector<std::string> names_in(const std::string& folder);
// Makes the names in one of those outlast a loss of power.
void sync_folder(const std::string& folder);

// For reading. It may turn out not to be a regular file. Closed, with `errno` set, on failure.
Descriptor open_file_in(int folder, const std::string& name);

// `chmod 0` must not put a folder out of a checkpoint's reach. So if it is the user's own and lacks
// the `needed` rights, it has them for as long as this lasts.
class OpenFolder {
 public:
  OpenFolder(int parent, const std::string& name, mode_t needed);
  OpenFolder(OpenFolder&&) = default;
  ~OpenFolder();

  // If false, `errno` says why.
  explicit operator bool() const { return static_cast<bool>(folder_); }
  int get() const { return folder_.get(); }
  // As it was found.
  const struct stat& status() const { return status_; }

 private:
  Descriptor folder_;
  struct stat status_ {};
  bool has_lent_rights_ = false;
};

}  // namespace vaultc::checkpoint
