#include "base/path.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vaultc {
namespace {

bool has_drive(std::string_view path) {
  return path.size() >= 2 && is_letter(path[0]) && path[1] == ':';
}

// The length of "/", "C:/" or "//server/share".
std::size_t root_length(std::string_view path) {
  if (has_drive(path)) return std::min<std::size_t>(3, path.size());
  if (!path.starts_with("//")) return 1;
  const std::size_t share = path.find('/', 2);
  return share == std::string_view::npos ? path.size()
                                         : std::min(path.find('/', share + 1), path.size());
}

}  // namespace

bool is_absolute(std::string_view path, PathStyle style) {
  return path.starts_with('/') ||
         (style == PathStyle::windows && (has_drive(path) || path.starts_with('\\')));
}

std::string normal_path(std::string_view path, std::string_view from, PathStyle style) {
  std::string slashed;
  std::string out(is_absolute(path, style) ? "/" : from);
  if (style == PathStyle::windows) {
    slashed = replace_all(path, "\\", "/");
    path = slashed;
    if (has_drive(path)) {
      out = {static_cast<char>(path[0] & ~0x20), ':', '/'};
      path.remove_prefix(2);
    } else if (path.starts_with("//")) {
      out = path.substr(0, root_length(path));
      path.remove_prefix(out.size());
    } else if (path.starts_with('/')) {
      out = from.substr(0, root_length(from));
    }
  }
  for (std::string_view name : split(path, '/')) {
    if (name == "..") {
      out.resize(parent_path(out).size());
    } else if (!name.empty() && name != ".") {
      if (!out.ends_with('/')) out += '/';
      out += name;
    }
  }
  return out;
}

bool is_within(std::string_view path, std::string_view folder, PathStyle style) {
  if (style == PathStyle::windows) return is_within(fold_case(path), fold_case(folder));
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string child_path(std::string_view folder, std::string_view name) {
  std::string path(folder);
  if (!path.ends_with('/')) path += '/';
  return path.append(name);
}

std::string_view parent_path(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return path.substr(0, std::max(slash, root_length(path)));
}

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace vaultc
