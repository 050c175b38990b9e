#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/path.hpp"

namespace vaultc::access {

// A set of paths: a literal root, then any number of glob components, of which `**` spans folders.
// Whatever it matches, it covers the contents too.
struct PathPattern {
  std::string root;                // a normal path
  std::vector<std::string> globs;  // none for a plain path

  // `text` is absolute or relative to the normal path `from`, which is never read as a glob.
  static PathPattern parse(std::string_view text, std::string_view from,
                           PathStyle style = PathStyle::posix);

  bool is_glob() const { return !globs.empty(); }
  bool covers(std::string_view path, PathStyle style = PathStyle::posix) const;
  // Whether something beneath `folder` could be covered; lets a walk skip the rest.
  bool may_reach_into(std::string_view folder, PathStyle style = PathStyle::posix) const;
  std::string text() const;

  bool operator==(const PathPattern&) const = default;
};

}  // namespace vaultc::access
