#include "exec/common/layer_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "host/disk.hpp"
#include "host/files.hpp"
#include "host/remove_tree.hpp"
#include "host/state_folder.hpp"

namespace vaultc::exec {
namespace {

constexpr int most_stores = 1000;

std::string used_folder(const std::string& store) { return child_path(store, "used"); }

Descriptor open_store(const std::string& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

Descriptor make_store(const std::string& path) {
  try {
    host::make_folders(ready_folders(path), S_IRWXU);
  } catch (const Error&) {
    return {};
  }
  return open_store(path);
}

}  // namespace

std::optional<LayerStore> LayerStore::take(const std::string& home) {
  const std::string folder =
      host::resolve(host::real_disk(), child_path(host::state_folder(home), "scratch"), home).path;
  for (int number = 0; number < most_stores; ++number) {
    std::string path = child_path(folder, std::to_string(number));
    Descriptor lock = open_store(path);
    if (!lock) lock = make_store(path);
    if (!lock || ::access(path.c_str(), W_OK) != 0) break;
    if (flock(lock.get(), LOCK_EX | LOCK_NB) == 0 && host::remove_tree(used_folder(path)))
      return LayerStore(std::move(path), std::move(lock));
  }
  return std::nullopt;
}

LayerStore::~LayerStore() {
  if (lock_) host::remove_tree(used_folder(path_));
}

std::string overlay_folder(const std::string& store, const recipe::Layer& layer) {
  return child_path(used_folder(store), layer.name);
}

std::string plain_folder(const std::string& store, const recipe::Layer& layer) {
  return overlay_folder(store, layer) + ".plain";
}

std::string ready_folders(const std::string& store) { return child_path(store, "ready"); }

bool put_to_use(const std::string& store, const recipe::Layer& layer) {
  const std::string plain = plain_folder(store, layer);
  if (::access(plain.c_str(), F_OK) == 0) return true;
  mkdir(used_folder(store).c_str(), S_IRWXU);
  const std::string ready = child_path(ready_folders(store), layer.name);
  mkdir(ready.c_str(), S_IRWXU);
  return rename(ready.c_str(), plain.c_str()) == 0;
}

void retire(const std::string& store, const recipe::Layer& layer) {
  for (const std::string& folder : {overlay_folder(store, layer), plain_folder(store, layer)}) {
    const host::FileStatus status = host::real_disk().status(folder);
    if (status.kind != FileKind::missing)
      rename(folder.c_str(), format_text("{}.{}", folder, status.inode).c_str());
  }
}

}  // namespace vaultc::exec
