#pragma once

// Where the scratch layers of one launch or session lie: a numbered folder in the user's state
// folder, locked for as long as it is in use, and emptied by its next user after a crash.
//
//   used/NAME/{upper,work}   an overlay's
//   used/NAME.plain          all of a folder that was missing, and so needs no overlay
//   ready/NAME               an empty folder that may become such a one. Landlock must be told
//                            of it at the start, and keeping it saves each launch from making it.

#include <optional>
#include <string>

#include "backends/recipe/recipe.hpp"
#include "base/descriptor.hpp"

namespace vaultc::exec {

class LayerStore {
 public:
  // Nothing where none can be had, as on a full or read-only disk.
  static std::optional<LayerStore> take(const std::string& home);
  LayerStore(LayerStore&&) = default;
  LayerStore& operator=(LayerStore&&) = default;
  ~LayerStore();

  const std::string& path() const { return path_; }
  // Leaves it as it is, to a forked copy of this object.
  void abandon() { lock_.reset(); }

 private:
  LayerStore(std::string path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  std::string path_;
  Descriptor lock_;
};

std::string overlay_folder(const std::string& store, const recipe::Layer& layer);
std::string plain_folder(const std::string& store, const recipe::Layer& layer);
std::string ready_folders(const std::string& store);

// Makes the layer's `ready` folder its plain one, unless another command has. False if it cannot.
bool put_to_use(const std::string& store, const recipe::Layer& layer);
// The folder itself has changed, so later commands need a fresh layer. Those that run keep theirs.
void retire(const std::string& store, const recipe::Layer& layer);

}  // namespace vaultc::exec
