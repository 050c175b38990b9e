#pragma once

// Reading and replacing the user's own files. Failures throw an Error that names the file.

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace vaultc::host {

inline constexpr std::size_t default_size_limit = std::size_t{16} << 20;

std::string read_file(const std::string& path, std::size_t limit = default_size_limit);
// For files that vaultc looks for by itself: nothing if it is missing, and never waits on a pipe.
std::optional<std::string> read_file_if_present(const std::string& path,
                                                std::size_t limit = default_size_limit);
// For a path that was judged after its links were resolved: fails if one has appeared in it since.
std::string read_file_without_links(const std::string& path, std::size_t limit);
// Whether opening it for reading fails for lack of permission.
bool is_denied(const std::string& path);

// Atomic. Writes through a link, and keeps an existing file's mode and owner.
void replace_file(const std::string& path, std::string_view content, mode_t new_mode = 0666);

// Adds to the end in one write, so that concurrent writers never interleave. Makes it private.
// `line` ends in a line break. It is added whole or not at all, and always starts a line.
void append_to_file(const std::string& path, std::string_view line);

void make_folders(const std::string& path, mode_t mode = 0777);

// Waits for an exclusive advisory lock on an existing file or folder; closing releases it.
Descriptor lock(const std::string& path);

}  // namespace vaultc::host
