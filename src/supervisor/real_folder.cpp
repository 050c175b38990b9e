#include "supervisor/real_folder.hpp"

#include <fcntl.h>

#include "base/text.hpp"

namespace vaultc::supervisor {

Descriptor open_real_folder(std::string_view path) {
  Descriptor folder(open("/", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
#ifdef O_PATH
  constexpr int mode = O_PATH;
#else
  constexpr int mode = O_RDONLY;
#endif
  for (const std::string_view name : split(path.substr(1), '/')) {
    if (!name.empty())
      folder.reset(openat(folder.get(), std::string(name).c_str(),
                          mode | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  }
  return folder;
}

}  // namespace vaultc::supervisor
