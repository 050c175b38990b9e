#include "host/real_folder.hpp"

#include <fcntl.h>
#include <string>
#include "base/text.hpp"

namespace vaultc::host {

Descriptor open_real_folder(std::string_view path) {
#ifdef O_PATH
  constexpr int as_parent = O_PATH;
#else
  constexpr int as_parent = O_SEARCH;
#endif
  constexpr int flags = as_parent | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  Descriptor folder(open("/", flags));
  for (const std::string_view name : split(path, '/')) {
    if (folder && !name.empty())
      folder.reset(openat(folder.get(), std::string(name).c_str(), flags));
  }
  return folder;
}

}  // namespace vaultc::host
