#include "checkpoint/git_layout.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "checkpoint/file_access.hpp"
#include "host/git_index.hpp"
#include "host/real_folder.hpp"

namespace vaultc::checkpoint {
namespace {

constexpr std::size_t pointer_size_limit = 4096;

// The real disk, except that a file behind a link reads as empty.
class LinklessDisk final : public host::Disk {
 public:
  // `index_name` is read wherever "index" is asked for.
  explicit LinklessDisk(std::string index_name = "index") : index_name_(std::move(index_name)) {}

  host::FileStatus status(const std::string& path) const override {
    return host::real_disk().status(path);
  }
  std::string link_target(const std::string& path) const override {
    return host::real_disk().link_target(path);
  }
  bool list(const std::string& folder,
            const std::function<void(const host::FolderEntry&)>& visit) const override {
    return host::open_real_folder(folder) && host::real_disk().list(folder, visit);
  }
  std::string read_start(const std::string& path) const override {
    return read_up_to(path, pointer_size_limit);
  }
  std::string read_up_to(const std::string& path, std::size_t limit) const override {
    const std::string name(base_name(path));
    const Descriptor folder = host::open_real_folder(parent_path(path));
    if (!folder) return {};
    const Descriptor file = open_file_in(folder.get(), name == "index" ? index_name_ : name);
    struct stat found {};
    std::string content;
    const bool was_read =
        file && fstat(file.get(), &found) == 0 && S_ISREG(found.st_mode) &&
        read_at(file.get(), 0, std::min(limit, static_cast<std::size_t>(found.st_size)), content);
    return was_read ? content : std::string();
  }

 private:
  std::string index_name_;
};

std::string branch_of(const std::string& git_folder) {
  constexpr std::string_view key = "ref:";
  const auto line_in = [&](std::string_view name) {
    return std::string(trim(LinklessDisk().read_start(child_path(git_folder, name))));
  };
  const std::string head = line_in("HEAD");
  if (head.starts_with(key)) return std::string(trim(head.substr(key.size())));
  // A rebase leaves its branch until it is done.
  for (const char* name : {"rebase-merge/head-name", "rebase-apply/head-name"}) {
    if (std::string branch = line_in(name); branch.starts_with("refs/")) return branch;
  }
  return {};
}

}  // namespace

std::optional<host::GitLayout> layout_of(const std::string& work_tree) {
  const LinklessDisk disk;
  if (disk.status(child_path(work_tree, ".git")).kind == FileKind::link) return std::nullopt;
  try {
    return host::git_layout(disk, work_tree);
  } catch (const Error&) {
    return std::nullopt;  // a config that is too large to read must not stand in the way of undo
  }
}

std::vector<std::string> roots_of(const std::string& workspace) {
  const std::optional<host::GitLayout> layout = layout_of(workspace);
  if (!layout || is_within(layout->common_folder, workspace)) return {workspace};
  // Roots must not overlap. This is a work tree inside a bare repository.
  if (is_within(workspace, layout->common_folder)) return {layout->common_folder};
  return {workspace, layout->common_folder};
}

std::vector<std::string> names_in_index(const std::string& work_tree) {
  std::optional<host::GitLayout> layout = layout_of(work_tree);
  // As after `--separate-git-dir`, or a move. A forged pointer only makes a checkpoint hold more.
  if (!layout) {
    const std::optional<std::string> folder = host::pointed_git_folder(LinklessDisk(), work_tree);
    if (!folder) return {};
    layout = host::GitLayout{.git_folder = *folder, .common_folder = *folder};
  }
  std::vector<std::string> names;
  // A split index keeps most of its names in a second file.
  LinklessDisk().list(layout->git_folder, [&](const host::FolderEntry& entry) {
    if (entry.name != "index" && !entry.name.starts_with("sharedindex.")) return;
    std::vector<std::string> more;
    try {
      more = host::tracked_files(LinklessDisk(std::string(entry.name)), *layout);
    } catch (const Error&) {
      return;  // as in `layout_of`
    }
    std::swap(names, more);
    const auto middle = names.insert(names.end(), more.begin(), more.end());
    std::inplace_merge(names.begin(), middle, names.end());
  });
  return names;
}

std::vector<OtherWorkTree> other_work_trees(const std::string& workspace,
                                            const host::GitLayout& layout) {
  const LinklessDisk disk;
  std::vector<OtherWorkTree> others;
  if (layout.git_folder != layout.common_folder)
    others.push_back(
        {.git_folder = layout.common_folder, .branch = branch_of(layout.common_folder)});
  const std::string linked = child_path(layout.common_folder, "worktrees");
  disk.list(linked, [&](const host::FolderEntry& entry) {
    const std::string folder = child_path(linked, entry.name);
    const std::string pointer = disk.read_start(child_path(folder, "gitdir"));
    if (pointer.empty() || folder == layout.git_folder) return;
    const std::string dot_git = normal_path(trim(pointer), folder);
    if (!is_within(dot_git, workspace) && disk.status(dot_git).kind == FileKind::file)
      others.push_back({.git_folder = folder,
                        .branch = branch_of(folder),
                        .folder = std::string(parent_path(dot_git))});
  });
  return others;
}

}  // namespace vaultc::checkpoint
