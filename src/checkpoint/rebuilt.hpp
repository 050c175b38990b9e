#pragma once

// Which folders a checkpoint leaves out, because a tool makes them again.
//
// A command can give any folder such a name or tag. So a folder is still held if Git tracks a file
// in it, or if an earlier checkpoint held it.

#include <map>
#include <string>
#include <vector>

#include "checkpoint/store.hpp"

namespace vaultc::checkpoint {

inline constexpr std::string_view packages_folder_name = "node_modules";

// Whether the folder, which has these sorted names, has a valid `CACHEDIR.TAG`.
bool is_tagged_as_cache(int folder, const std::vector<std::string>& names);

class RebuiltFolders {
 public:
  explicit RebuiltFolders(Store& store) : store_(store) {}

  // `work_trees` are the folders above `path` that have a `.git`. `before` is what the latest
  // checkpoint has there.
  bool must_hold(const std::string& path, const Entry* before,
                 const std::vector<std::string>& work_trees);

 private:
  bool was_ever_held(const std::string& path);
  bool has_tracked_files(const std::string& path, const std::string& work_tree);

  Store& store_;
  std::optional<std::vector<Root>> earlier_roots_;  // each that differs
  std::map<std::string, std::vector<std::string>> tracked_by_work_tree_;
};

}  // namespace vaultc::checkpoint
