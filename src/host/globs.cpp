#include "host/globs.hpp"

#include <map>

#include "base/glob_tree.hpp"

namespace vaultc::host {
namespace {

struct FolderToList {
  std::string path;
  GlobTree::Position position;
};

void expand_tree(const Disk& disk, const std::string& root, const GlobTree& tree,
                 const GlobVisitor& found) {
  std::vector<FolderToList> pending = {{.path = root, .position = tree.start()}};
  std::vector<std::size_t> matched;
  while (!pending.empty()) {
    const FolderToList folder = std::move(pending.back());
    pending.pop_back();
    const bool is_listed = disk.list(folder.path, [&](const FolderEntry& entry) {
      matched.clear();
      GlobTree::Position inside = tree.step(folder.position, entry.name, matched);
      for (const std::size_t index : matched)
        found(index, child_path(folder.path, entry.name), entry.kind);
      if (entry.kind == FileKind::folder && !inside.empty())
        pending.push_back(
            {.path = child_path(folder.path, entry.name), .position = std::move(inside)});
    });
    if (is_listed) continue;
    for (const std::size_t index : tree.ids_beneath(folder.position))
      found(index, folder.path, FileKind::missing);
  }
}

}  // namespace

void expand_globs(const Disk& disk, std::span<const Glob> globs, const GlobVisitor& found) {
  std::map<std::string, GlobTree> trees;
  for (std::size_t index = 0; index < globs.size(); ++index)
    trees[globs[index].root].add(globs[index].components, index);
  for (const auto& [root, tree] : trees) {
    if (disk.status(root).kind == FileKind::folder) expand_tree(disk, root, tree, found);
  }
}

}  // namespace vaultc::host
