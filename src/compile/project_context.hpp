#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/disk.hpp"
#include "plan/plan.hpp"

namespace vaultc::compile {

// The machine and project that a policy is compiled for. Its paths are normal.
struct ProjectContext {
  plan::Platform platform = plan::Platform::gnu_linux;
  std::string workspace;
  std::string home;
  std::string working_folder;
  std::string temporary_folder = "/tmp";
  bool workspace_is_writable = true;         // not where it is the home folder only by default
  std::vector<std::string> protected_files;  // beyond the policy's own
  const host::Disk* disk = &host::empty_disk();
  // For `$NAME` in paths; if unset, no variable has a value.
  std::function<std::optional<std::string>(std::string_view name)> variable;
};

}  // namespace vaultc::compile
