#include "editor/documents.hpp"

#include "base/text.hpp"
#include "engine/policies/policy_search.hpp"
#include "host/files.hpp"
#include "host/state_folder.hpp"
#include "load/organisation.hpp"

namespace vaultc::editor {
namespace {

std::string real_home(const engine::Options& options) {
  return host::locate(options.home ? *options.home : options.environment.home_folder()).path;
}

std::string copies_folder(const engine::Options& options) {
  return child_path(host::state_folder(real_home(options)), "library");
}

bool is_users_own(const Scene& scene) {
  const std::string path = host::locate(scene.document.path).path;
  return is_within(path, host::locate(load::user_policy_folder(real_home(scene.options))).path) ||
         is_within(path, host::locate(load::machine_policy_folder).path);
}

}  // namespace

Scene scene_of(const Document& document, const Documents& open, engine::Options options) {
  options.working_folder = std::string(parent_path(document.path));
  options.load.user_home = real_home(options);
  options.load.print = load::print_nothing;
  return {.document = document, .open = open, .options = std::move(options)};
}

UnsavedFiles::UnsavedFiles(const Scene& scene, Reach reach)
    : scene_(scene), is_limited_(reach == Reach::project && !is_users_own(scene)) {
  for (const auto& [uri, document] : scene.open)
    by_real_path_[host::locate(document.path).path] = &document;
  by_real_path_[host::locate(scene.document.path).path] = &scene.document;
}

host::FileStatus UnsavedFiles::status(const std::string& path) const {
  host::FileStatus found = load::disk_storage().status(path);
  if (found.kind == FileKind::missing && by_real_path_.contains(path)) found.kind = FileKind::file;
  return found;
}

std::string UnsavedFiles::link_target(const std::string& path) const {
  return load::disk_storage().link_target(path);
}

bool UnsavedFiles::list(const std::string& folder,
                        const std::function<void(const host::FolderEntry&)>& visit) const {
  return load::disk_storage().list(folder, visit);
}

std::string UnsavedFiles::read_start(const std::string& path) const {
  return load::disk_storage().read_start(path);
}

std::string UnsavedFiles::read(const std::string& path, std::size_t limit) const {
  const auto read_saved = [&] {
    return is_limited_ ? engine::read_project_file(scene_.options, path)
                       : load::disk_storage().read(path, limit);
  };
  const auto open = by_real_path_.find(path);
  if (open == by_real_path_.end()) return read_saved();
  // A hidden file stays so while it is open in another window.
  const bool is_saved = load::disk_storage().status(path).kind != FileKind::missing;
  if (open->second != &scene_.document && is_saved) read_saved();
  return open->second->text;
}

std::string copy_of_built_in(const Source& source, const engine::Options& options) {
  constexpr mode_t private_folder = 0700;
  constexpr mode_t read_only = 0444;
  std::string path = normal_path(source.name(), copies_folder(options));
  if (host::read_file_if_present(path) != source.text()) {
    host::make_folders(std::string(parent_path(path)), private_folder);
    host::replace_file(path, source.text(), read_only);
  }
  return path;
}

bool is_copy_of_built_in(const std::string& path, const engine::Options& options) {
  return is_within(path, copies_folder(options));
}

}  // namespace vaultc::editor
