#pragma once

// What the notices know for certain about a command, for the sweep to act on.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "plan/events.hpp"

namespace vaultc::supervisor {

// A new submodule's config, as the supervisor last wrote it.
struct MadeConfig {
  std::uint64_t inode = 0;
  std::string text;
  bool is_guarded = false;
};

struct Deeds {
  std::map<std::string, MadeConfig> made_configs;
  // Files in the Git folder that the command was let write, though they may turn out to steer Git.
  // For a hook, it is the folder.
  std::set<std::string> control_files;

  // Each sweep empties these.
  std::vector<std::string> removed;      // protected files, by the supervisor
  std::vector<std::string> later_files;  // about to be changed
  std::vector<plan::FileNews> news;
};

}  // namespace vaultc::supervisor
