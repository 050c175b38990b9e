#include "host/git_folders.hpp"

#include <map>

#include "base/git_names.hpp"
#include "base/text.hpp"

namespace vaultc::host {
namespace {

class Listing {
 public:
  Listing(const Disk& disk, const std::string& folder) {
    is_complete =
        disk.list(folder, [&](const FolderEntry& entry) { kinds.emplace(entry.name, entry.kind); });
  }

  bool has(std::string_view name) const { return kinds.contains(name); }
  bool has_file(std::string_view name) const {
    const auto found = kinds.find(name);
    return found != kinds.end() && found->second != FileKind::folder;
  }
  bool is_git_folder() const {
    return has_file("HEAD") && ((has("objects") && has("refs")) || has_file("commondir"));
  }
  bool has_hook() const {
    return std::ranges::any_of(split_words(git_hook_names),
                               [&](std::string_view name) { return has_file(name); });
  }

  std::map<std::string, FileKind, std::less<>> kinds;
  bool is_complete = false;
};

struct FolderToSearch {
  std::string path;
  std::size_t depth = 0;  // beneath `modules`
  bool holds_branches = false;
};

// Git spreads its objects over 256 of these, which are not worth listing.
bool is_object_bucket(std::string_view folder, std::string_view name) {
  constexpr int hexadecimal = 16;
  return base_name(folder) == "objects" && name.size() == 2 &&
         parse_number<unsigned>(name, hexadecimal).has_value();
}

void search_modules(const Disk& disk, const std::string& git_folder, InnerGitFolders& found) {
  std::vector<FolderToSearch> pending = {{.path = child_path(git_folder, "modules")}};
  while (!pending.empty()) {
    const FolderToSearch folder = std::move(pending.back());
    pending.pop_back();
    const Listing listing(disk, folder.path);
    const bool is_submodule = folder.depth > 0 && listing.is_git_folder();
    if (is_submodule) found.submodules.push_back(folder.path);
    // Git can still reach into a folder that cannot be listed.
    if (!listing.is_complete && folder.depth > 0) found.control_files.push_back(folder.path);

    for (const auto& [name, kind] : listing.kinds) {
      const std::string path = child_path(folder.path, name);
      const bool is_folder = kind == FileKind::folder;
      const bool may_control = is_submodule || !folder.holds_branches;
      if (may_control && is_listed(git_control_names, name)) {
        const bool can_serve = name == "hooks" && is_folder
                                   ? is_submodule || Listing(disk, path).has_hook()
                                   : !is_folder;
        (can_serve ? found.control_files : found.namesakes).push_back(path);
      }
      if (!is_folder || is_object_bucket(folder.path, name)) continue;
      const bool is_refs = folder.depth > 0 && name == "refs";
      pending.push_back(
          {.path = path, .depth = folder.depth + 1, .holds_branches = is_refs || !may_control});
    }
  }
}

}  // namespace

InnerGitFolders inner_git_folders(const Disk& disk, const std::string& common_folder) {
  InnerGitFolders found;
  const std::string worktrees = child_path(common_folder, "worktrees");
  disk.list(worktrees, [&](const FolderEntry& entry) {
    found.worktrees.push_back(child_path(worktrees, entry.name));
  });
  search_modules(disk, common_folder, found);
  for (const std::string& worktree : found.worktrees) search_modules(disk, worktree, found);
  for (std::vector<std::string>* paths :
       {&found.worktrees, &found.submodules, &found.control_files, &found.namesakes})
    std::ranges::sort(*paths);
  return found;
}

bool is_inert_git_file(const Disk& disk, const std::string& path) {
  const FileKind kind = disk.status(path).kind;
  if (kind == FileKind::folder) {
    const Listing listing(disk, path);
    return listing.is_complete && std::ranges::all_of(listing.kinds, [](const auto& entry) {
             return entry.first.ends_with(".sample");
           });
  }
  const std::string_view holder = parent_path(parent_path(path));
  return kind == FileKind::file && base_name(path) == "commondir" &&
         base_name(holder) == "worktrees" && disk.read_start(path) == "../..\n";
}

}  // namespace vaultc::host
