#include "exec/common/helpers.hpp"

#include <unistd.h>

#include "host/process.hpp"

namespace vaultc::exec {

std::optional<std::string> find_helper(std::string_view name, const plan::Plan& plan) {
  return host::find_program(name, host::system_path, [&](const std::string& path) {
    if (!plan.files.allowed(path).has(access::Access::write)) return false;
    // Permissions count too, or a grant of `/` would leave no helper at all.
    const std::string folder(parent_path(path));
    return ::access(path.c_str(), W_OK) == 0 || ::access(folder.c_str(), W_OK) == 0;
  });
}

}  // namespace vaultc::exec
