#include "exec/common/private_folder.hpp"

#include <unistd.h>

#include <cstdlib>

#include "base/diagnostic.hpp"
#include "host/disk.hpp"
#include "host/environment.hpp"
#include "host/remove_tree.hpp"

namespace vaultc::exec {

PrivateFolder::PrivateFolder() {
  // Inside an agent's own sandbox, only the first of these may be writable.
  for (const std::string& parent : {host::variable("TMPDIR").value_or(""), std::string("/tmp")}) {
    if (!is_absolute(parent)) continue;
    path_ = child_path(host::locate(parent).path, "vaultc-XXXXXX");
    if (mkdtemp(path_.data()) != nullptr) return;
  }
  throw_system_error("make a temporary folder");
}

PrivateFolder::~PrivateFolder() { host::remove_tree(path_); }

}  // namespace vaultc::exec
