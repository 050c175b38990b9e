#include <fcntl.h>

#include "base/format.hpp"
#include "base/text.hpp"
#include "exec/common/shared_space.hpp"
#include "host/disk.hpp"

namespace vaultc::exec {

// The first process stands in the session's store, where no command can change what `/tmp` is.
Descriptor open_temporary_folder(const Entrance& entrance) {
  std::string path = entrance.temporary_folder;
  if (entrance.first_process) {
    const std::string about = host::real_disk().read_start(
        format_text("/proc/self/fdinfo/{}", entrance.first_process.get()));
    const std::vector<std::string_view> words = split_words(about);
    const auto label = std::ranges::find(words, "Pid:");
    if (words.end() - label < 2) return {};
    path = format_text("/proc/{}/root/tmp", label[1]);
  }
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

}  // namespace vaultc::exec
