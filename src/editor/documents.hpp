#pragma once

// The files that an editor has open, and the disk as it would be if they were saved.

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/options.hpp"

namespace vaultc::editor {

struct Document {
  std::string uri;
  std::string path;  // absolute, as the editor spells it
  std::string text;
  std::int64_t version = 0;
};

using Documents = std::map<std::string, Document>;  // by URI

// One document, and all that it is seen against.
struct Scene {
  const Document& document;
  const Documents& open;
  engine::Options options;  // with the document's folder as the working one
};

Scene scene_of(const Document& document, const Documents& open, engine::Options options);

class UnsavedFiles final : public load::Storage {
 public:
  enum class Reach : std::uint8_t {
    // Opening a file does not trust it, so it reads no further than an untrusted project may.
    project,
    anywhere,  // for `@org` modules, and for discovery, which has those limits itself
  };

  explicit UnsavedFiles(const Scene& scene, Reach reach = Reach::project);

  host::FileStatus status(const std::string& path) const override;
  std::string link_target(const std::string& path) const override;
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override;
  std::string read_start(const std::string& path) const override;
  std::string read(const std::string& path, std::size_t limit) const override;

 private:
  const Scene& scene_;
  bool is_limited_;
  std::map<std::string, const Document*> by_real_path_;
};

// A file that an editor can open, for a source that is built into vaultc: a read-only copy in the
// state folder, where no command can change it.
std::string copy_of_built_in(const Source& source, const engine::Options& options);
bool is_copy_of_built_in(const std::string& path, const engine::Options& options);

}  // namespace vaultc::editor
