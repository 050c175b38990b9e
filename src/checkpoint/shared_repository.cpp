#include "checkpoint/shared_repository.hpp"

#include <algorithm>
#include <set>

#include "base/path.hpp"
#include "base/text.hpp"
#include "checkpoint/git_layout.hpp"

namespace vaultc::checkpoint {
namespace {

// Those of the main work tree's own files that lie among the shared ones.
constexpr std::string_view main_work_tree_names =
    "HEAD index logs/HEAD ORIG_HEAD FETCH_HEAD MERGE_HEAD MERGE_MSG MERGE_MODE AUTO_MERGE "
    "CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD COMMIT_EDITMSG rebase-merge rebase-apply sequencer";

bool was_worked_in(const OtherWorkTree& other, const std::vector<Change>& changes) {
  const std::string index = child_path(other.git_folder, "index");
  const std::string reflog = child_path(other.git_folder, "logs/HEAD");
  return std::ranges::any_of(changes, [&](const Change& change) {
    return (change.path == index || change.path == reflog) && change.now && change.now->size > 0;
  });
}

struct Spared {
  std::vector<std::string> whole;  // even what has gone from these stays away
  std::vector<std::string> unless_gone;
};

Spared places_to_spare(const std::vector<Change>& changes, const std::string& workspace,
                       const host::GitLayout& layout) {
  const std::string& common = layout.common_folder;
  Spared spared;
  for (const OtherWorkTree& other : other_work_trees(workspace, layout)) {
    if (!was_worked_in(other, changes)) continue;
    if (other.git_folder != common) {
      spared.whole.push_back(other.git_folder);
    } else {
      for (const std::string_view name : split_words(main_work_tree_names))
        spared.whole.push_back(child_path(common, name));
    }
    if (other.branch.empty()) continue;
    spared.unless_gone.push_back(child_path(common, other.branch));
    spared.unless_gone.push_back(child_path(common, "logs/" + other.branch));
  }
  return spared;
}

}  // namespace

void spare_other_work_trees(Differences& differences, const std::string& workspace) {
  const std::optional<host::GitLayout> layout = layout_of(workspace);
  if (!layout) return;
  const Spared spared = places_to_spare(differences.changes, workspace, *layout);
  if (spared.whole.empty()) return;

  const std::string objects = child_path(layout->common_folder, "objects");
  std::set<std::string> named;
  std::erase_if(differences.changes, [&](const Change& change) {
    const bool is_added = change.what() == Change::What::added;
    const auto meets = [&](const std::string& place) {
      if (is_within(change.path, place)) named.insert(place);
      return is_within(change.path, place) || (is_added && is_within(place, change.path));
    };
    return std::ranges::any_of(spared.whole, meets) || (is_added && meets(objects)) ||
           (change.now && std::ranges::any_of(spared.unless_gone, meets));
  });
  for (const std::string& path : named)
    differences.leftovers.push_back({.path = path, .why = Leftover::Why::other_work_tree});
}

}  // namespace vaultc::checkpoint
