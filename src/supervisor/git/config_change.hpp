#pragma once

// Which changes to a Git config a command may make. Nothing here looks at a disk.
//
// Git's parser could differ from ours on odd text, so each line must be plainly written, or else
// be one that the file already held. All settings but the listed ones must keep their order, since
// the last one wins.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace vaultc::supervisor {

enum class ConfigOwner : std::uint8_t { repository, submodule, new_submodule };

struct ConfigChange {
  std::string_view before;
  std::string_view after;
  ConfigOwner owner = ConfigOwner::repository;
  // Is given a submodule's `core.worktree`.
  std::function<bool(const std::string&)> is_own_folder;
};

// What is wrong with it, such as "it sets core.pager"; nothing if it may be made.
std::optional<std::string> objection_to(const ConfigChange& change);

}  // namespace vaultc::supervisor
