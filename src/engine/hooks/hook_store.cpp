#include "engine/hooks/hook_store.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <chrono>

#include "base/diagnostic.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"
#include "host/state_folder.hpp"

namespace vaultc::engine {

std::string hook_store(const std::string& home) {
  return child_path(host::state_folder(home), "hooks");
}

bool add_to_store(const std::string& path, std::string_view content) {
  const auto create = [&] {
    return open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  };
  Descriptor file(create());
  if (!file && errno == ENOENT) {
    host::make_folders(std::string(parent_path(path)), S_IRWXU);
    file.reset(create());
  }
  if (!file && errno == EEXIST) return false;
  if (!file || !write_all(file.get(), content)) throw_system_error("write " + path);
  return true;
}

void sweep_store(const std::string& home) {
  const auto oldest = std::chrono::system_clock::now().time_since_epoch() - std::chrono::weeks(1);
  const std::string store = hook_store(home);
  host::real_disk().list(store, [&](const host::FolderEntry& entry) {
    const std::string path = child_path(store, entry.name);
    if (host::real_disk().status(path).changed < oldest) unlink(path.c_str());
  });
}

}  // namespace vaultc::engine
