#pragma once

// Resolves the paths of one compilation. Most share their folders, and most of the base profile's
// are missing, so each name is looked at once, and nothing beneath a missing one.

#include <string>
#include <unordered_map>

#include "compile/project_context.hpp"

namespace vaultc::compile {

class Resolver {
 public:
  explicit Resolver(const ProjectContext& context);

  // `path` is normal. On Windows no link is followed.
  const host::Resolved& resolve(const std::string& path);

 private:
  host::Resolved look_at(const std::string& path);

  const ProjectContext& context_;
  std::unordered_map<std::string, host::Resolved> known_;
};

}  // namespace vaultc::compile
