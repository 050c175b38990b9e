#pragma once

// The variables that tell programs to keep their files somewhere else. The base profile names the
// usual places, and each of its protections holds at the moved place too. So do the standard
// library's grants.

#include <string>
#include <string_view>
#include <vector>

#include "compile/project_context.hpp"

namespace vaultc::compile {

// Whether protecting all of the normal path `path` would stop ordinary work: it holds the home or
// the workspace, or it is the system's.
bool is_too_wide_to_protect(const ProjectContext& context, std::string_view path);

class MovedPaths {
 public:
  explicit MovedPaths(const ProjectContext& context);

  // Where else this user keeps `usual`, which is written as in the base profile.
  std::vector<std::string> other_places(std::string_view usual) const;
  // The same, but never a secret that merely lies inside it.
  std::vector<std::string> other_places_to_grant(std::string_view usual) const;

 private:
  struct Move {
    std::string_view usual;
    std::string_view secrets_inside;
    std::string path;
    bool is_cache = false;
  };

  bool is_too_wide(const std::string& path) const;

  const ProjectContext& context_;
  std::vector<Move> moves_;
};

}  // namespace vaultc::compile
