#pragma once

#include <optional>
#include <string>

#include "host/disk.hpp"

namespace vaultc::judge {

// Where commands would run.
struct Surroundings {
  std::string workspace;
  std::string working_folder;
  std::string home;
  // `$TMPDIR` as the command will have it: empty if it is unset, and none if that is not known.
  std::optional<std::string> tmpdir;
  // Nothing will confine the command, so a hidden path among its operands must prompt.
  bool unconfined = false;
  // It will be launched with Git told to refuse a bare repository that it merely comes upon.
  bool git_is_guarded = false;
  const host::Disk* disk = &host::real_disk();
};

}  // namespace vaultc::judge
