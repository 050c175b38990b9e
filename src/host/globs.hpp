#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "host/disk.hpp"

namespace vaultc::host {

struct Glob {
  std::string root;
  std::vector<std::string> components;  // `**` spans folders, and is not last
};

using GlobVisitor = std::function<void(std::size_t index, const std::string& path, FileKind)>;

// Reports each match with its glob's index, listing every folder once however many globs reach
// it. A folder that cannot be listed is reported as `missing`. Follows no link.
void expand_globs(const Disk& disk, std::span<const Glob> globs, const GlobVisitor& found);

}  // namespace vaultc::host
