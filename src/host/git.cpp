#include "host/git.hpp"

#include "base/text.hpp"

namespace vaultc::host {
namespace {

std::string follow(const Disk& disk, std::string_view pointer, const std::string& from) {
  return resolve(disk, normal_path(trim(pointer), from)).path;
}

bool is_git_folder(const Disk& disk, const std::string& folder) {
  return disk.status(child_path(folder, "HEAD")).kind != FileKind::missing;
}

// A path in the config's `core` section, which Git writes first. The last one holds.
std::optional<std::string> configured_path(const Disk& disk, const std::string& git_folder,
                                           std::string_view key, const std::string& from) {
  const std::string config = disk.read_start(child_path(git_folder, "config"));
  std::optional<std::string> path;
  for (const std::string_view line : split(config, '\n')) {
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && ascii_lower(trim(line.substr(0, equals))) == key)
      path = normal_path(replace_all(trim(line.substr(equals + 1)), "\"", ""), from);
  }
  return path;
}

// Git sets this for every submodule.
std::optional<std::string> configured_work_tree(const Disk& disk, const std::string& git_folder) {
  const std::optional<std::string> path = configured_path(disk, git_folder, "worktree", git_folder);
  return path ? std::optional(resolve(disk, *path).path) : path;
}

}  // namespace

std::optional<std::string> find_work_tree(const Disk& disk, std::string start) {
  while (disk.status(child_path(start, ".git")).kind == FileKind::missing) {
    if (parent_path(start) == start) return std::nullopt;
    start.resize(parent_path(start).size());
  }
  return start;
}

std::optional<GitLayout> git_layout(const Disk& disk, const std::string& work_tree) {
  const Resolved dot_git = resolve(disk, child_path(work_tree, ".git"), work_tree);
  if (dot_git.kind == FileKind::folder) {
    if (!dot_git.links.empty() && !is_git_folder(disk, dot_git.path)) return std::nullopt;
    return GitLayout{dot_git.path, dot_git.path};
  }
  constexpr std::string_view key = "gitdir:";
  const std::string pointer = dot_git.kind == FileKind::file ? disk.read_start(dot_git.path) : "";
  if (!pointer.starts_with(key)) return std::nullopt;
  const std::string folder = follow(disk, pointer.substr(key.size()), work_tree);
  if (!is_git_folder(disk, folder)) return std::nullopt;

  const std::string back = disk.read_start(child_path(folder, "gitdir"));
  if (!back.empty() && base_name(parent_path(folder)) == "worktrees" &&
      follow(disk, back, folder) == dot_git.path) {
    return GitLayout{folder, std::string(parent_path(parent_path(folder)))};
  }
  if (is_within(folder, work_tree) || configured_work_tree(disk, folder) == work_tree)
    return GitLayout{folder, folder};
  return std::nullopt;
}

std::optional<std::string> configured_hooks(const Disk& disk, const GitLayout& layout,
                                            const std::string& work_tree) {
  return configured_path(disk, layout.common_folder, "hookspath", work_tree);
}

std::vector<std::string> submodule_pointers(const Disk& disk, const GitLayout& layout) {
  std::vector<std::string> pointers;
  std::vector<std::string> pending = {layout.git_folder};
  while (!pending.empty()) {
    const std::string modules = child_path(pending.back(), "modules");
    pending.pop_back();
    walk(disk, modules, [&](const std::string& parent, const FolderEntry& entry) {
      const std::string folder = child_path(parent, entry.name);
      if (entry.kind != FileKind::folder || !is_git_folder(disk, folder)) return true;
      if (const auto tree = configured_work_tree(disk, folder))
        pointers.push_back(child_path(*tree, ".git"));
      pending.push_back(folder);
      return false;
    });
  }
  std::ranges::sort(pointers);
  return pointers;
}

}  // namespace vaultc::host
