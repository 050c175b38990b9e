#include "engine/hooks/hook_store.hpp"

#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include <chrono>

#include "base/diagnostic.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"

namespace vaultc::engine {

std::string hook_store(const std::string& home) {
  return child_path(home, ".local/state/vault/hooks");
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

std::string random_digits(std::size_t count) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(count, '\0');
  if (getentropy(text.data(), count) != 0) throw_system_error("get random bytes");
  for (char& c : text) c = digits[static_cast<unsigned char>(c) % digits.size()];
  return text;
}

}  // namespace vaultc::engine
