#include <fcntl.h>

#include "exec/common/shared_space.hpp"

namespace vaultc::exec {

Descriptor open_temporary_folder(const Entrance& entrance) {
  return Descriptor(open(entrance.temporary_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace vaultc::exec
