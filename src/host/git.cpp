#include "host/git.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace vaultc::host {
namespace {

std::string follow(const Disk& disk, std::string_view pointer, const std::string& from) {
  return resolve(disk, normal_path(trim(pointer), from)).path;
}

bool is_git_folder(const Disk& disk, const std::string& folder) {
  return disk.status(child_path(folder, "HEAD")).kind != FileKind::missing;
}

}  // namespace

GitConfig read_git_config(const Disk& disk, const std::string& file) {
  constexpr std::size_t size_limit = std::size_t{32} << 20;
  const std::string text = disk.read_up_to(file, size_limit + 1);
  if (text.size() > size_limit)
    throw Error(ErrorCode::limit,
                file + " is larger than 32 MiB, so what Git would run cannot be protected");
  return parse_git_config(text);
}

std::optional<std::string> configured_work_tree(const Disk& disk, const std::string& git_folder) {
  std::optional<std::string> path;
  for (const char* file : {"config", "config.worktree"}) {
    for (const GitSetting& setting : read_git_config(disk, child_path(git_folder, file)).settings) {
      if (setting.name() == "core.worktree") path = setting.value;
    }
  }
  if (!path) return std::nullopt;
  return resolve(disk, normal_path(*path, git_folder)).path;
}

std::optional<std::string> find_work_tree(const Disk& disk, std::string start) {
  while (disk.status(child_path(start, ".git")).kind == FileKind::missing) {
    if (parent_path(start) == start) return std::nullopt;
    start.resize(parent_path(start).size());
  }
  return start;
}

std::optional<std::string> pointed_git_folder(const Disk& disk, const std::string& work_tree) {
  constexpr std::string_view key = "gitdir:";
  const Resolved dot_git = resolve(disk, child_path(work_tree, ".git"), work_tree);
  const std::string pointer = dot_git.kind == FileKind::file ? disk.read_start(dot_git.path) : "";
  if (!pointer.starts_with(key)) return std::nullopt;
  return follow(disk, pointer.substr(key.size()), work_tree);
}

std::optional<GitLayout> git_layout(const Disk& disk, const std::string& work_tree) {
  const Resolved dot_git = resolve(disk, child_path(work_tree, ".git"), work_tree);
  if (dot_git.kind == FileKind::folder) {
    if (!dot_git.links.empty() && !is_git_folder(disk, dot_git.path)) return std::nullopt;
    return GitLayout{dot_git.path, dot_git.path};
  }
  const std::string folder = pointed_git_folder(disk, work_tree).value_or("");
  if (folder.empty() || !is_git_folder(disk, folder)) return std::nullopt;

  const std::string back = disk.read_start(child_path(folder, "gitdir"));
  if (!back.empty() && base_name(parent_path(folder)) == "worktrees" &&
      follow(disk, back, folder) == dot_git.path) {
    return GitLayout{folder, std::string(parent_path(parent_path(folder)))};
  }
  if (is_within(folder, work_tree) || configured_work_tree(disk, folder) == work_tree)
    return GitLayout{folder, folder};
  return std::nullopt;
}

}  // namespace vaultc::host
