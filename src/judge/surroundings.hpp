#pragma once

#include <functional>
#include <string>

#include "access/files.hpp"
#include "host/disk.hpp"
#include "policy/conditions.hpp"

namespace vaultc::judge {

// Where commands would run.
struct Surroundings {
  std::string workspace;
  std::string working_folder;
  std::string home;
  // Shim: use `Judge::assess_script` and `conclude`. If this is set, `Judge::command` and
  // `Judge::script` put each `PathQuestion` to it.
  std::function<access::Ruling(const std::string& path, access::Access, const policy::Conditions&)>
      paths;
  // Nothing will confine the command, so a hidden path among its operands must prompt, and so must
  // a bare repository that Git would enter.
  bool unconfined = false;
  const host::Disk* disk = &host::real_disk();
};

}  // namespace vaultc::judge
