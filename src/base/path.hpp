#pragma once

// Paths as text; nothing here looks at a disk. A normal path is absolute, uses `/` and has no `.`,
// `..` or final slash: "/usr/bin", or in the Windows style "C:/Users/me" and "//server/share/x".

#include <cstdint>
#include <string>
#include <string_view>

namespace vaultc {

// Windows paths take drives, UNC shares and either slash, and compare without regard to case.
enum class PathStyle : std::uint8_t { posix, windows };

enum class FileKind : std::uint8_t { missing, file, folder, link, socket, device };

bool is_absolute(std::string_view path, PathStyle style = PathStyle::posix);
// The normal form of `path`, taken from the normal path `from` if it is relative.
std::string normal_path(std::string_view path, std::string_view from,
                        PathStyle style = PathStyle::posix);
// Whether the normal path `path` is `folder` or lies beneath it.
bool is_within(std::string_view path, std::string_view folder, PathStyle style = PathStyle::posix);

std::string child_path(std::string_view folder, std::string_view name);
// A root is its own parent.
std::string_view parent_path(std::string_view path);
std::string_view base_name(std::string_view path);

}  // namespace vaultc
