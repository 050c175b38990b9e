#include "host/globs.hpp"

#include <map>

#include "base/glob.hpp"
#include "base/text.hpp"

namespace vaultc::host {
namespace {

// A glob, and the component that the next name must match.
using Progress = std::pair<std::size_t, std::size_t>;

void advance(std::vector<Progress>& reached, std::span<const Glob> globs, Progress progress) {
  if (contains(reached, progress)) return;
  reached.push_back(progress);
  if (globs[progress.first].components[progress.second] == "**")
    advance(reached, globs, {progress.first, progress.second + 1});
}

}  // namespace

void expand_globs(const Disk& disk, std::span<const Glob> globs,
                  const std::function<void(std::size_t, const std::string&, FileKind)>& found) {
  std::map<std::string, std::vector<Progress>> roots;
  for (std::size_t index = 0; index < globs.size(); ++index)
    advance(roots[globs[index].root], globs, {index, 0});
  std::vector<std::pair<std::string, std::vector<Progress>>> pending(roots.begin(), roots.end());
  std::erase_if(pending,
                [&](const auto& root) { return disk.status(root.first).kind != FileKind::folder; });
  while (!pending.empty()) {
    const std::string folder = std::move(pending.back().first);
    const std::vector<Progress> here = std::move(pending.back().second);
    pending.pop_back();
    const bool listed = disk.list(folder, [&](const FolderEntry& entry) {
      std::vector<Progress> inside;
      for (const auto& [index, position] : here) {
        const std::vector<std::string>& components = globs[index].components;
        const bool is_deep = components[position] == "**";
        if (!is_deep && !glob_matches(components[position], entry.name)) continue;
        if (position + 1 == components.size()) {
          found(index, child_path(folder, entry.name), entry.kind);
        } else if (entry.kind == FileKind::folder) {
          advance(inside, globs, {index, position + (is_deep ? 0 : 1)});
        }
      }
      if (!inside.empty()) pending.emplace_back(child_path(folder, entry.name), std::move(inside));
    });
    for (const Progress& progress : listed ? std::span<const Progress>() : std::span(here))
      found(progress.first, folder, FileKind::missing);
  }
}

}  // namespace vaultc::host
