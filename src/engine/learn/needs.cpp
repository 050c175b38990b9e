#include "engine/learn/needs.hpp"

namespace vaultc::engine {

std::string use_of_path(access::Access access, const std::string& path, const std::string& home) {
  const std::string shown = is_within(path, home) ? "~" + path.substr(home.size()) : path;
  switch (access) {
    case access::Access::read: return "reading " + shown;
    case access::Access::write: break;
    case access::Access::execute: return "running " + shown;
    case access::Access::connect: return "connecting to " + shown;
  }
  return "writing " + shown;
}

}  // namespace vaultc::engine
