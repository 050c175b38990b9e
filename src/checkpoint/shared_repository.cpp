#include "checkpoint/shared_repository.hpp"

#include <algorithm>
#include <set>

#include "base/path.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "checkpoint/git_layout.hpp"
#include "checkpoint/git_refs.hpp"

namespace vaultc::checkpoint {
namespace {

// Those of the main work tree's own files that lie among the shared ones.
constexpr std::string_view main_work_tree_names =
    "HEAD index index.lock logs/HEAD ORIG_HEAD FETCH_HEAD MERGE_HEAD MERGE_MSG MERGE_MODE MERGE_RR "
    "AUTO_MERGE SQUASH_MSG CHERRY_PICK_HEAD REVERT_HEAD REBASE_HEAD COMMIT_EDITMSG rebase-merge "
    "rebase-apply sequencer BISECT_LOG BISECT_START BISECT_TERMS BISECT_NAMES refs/bisect "
    "refs/worktree config.worktree info/sparse-checkout";

constexpr std::string_view stash_ref = "refs/stash";

// Empty unless it is a file of a size that Git could have written.
std::string text_in(Contents& contents, const std::optional<Entry>& entry) {
  constexpr std::uint64_t largest = 256 * mebibyte;
  return entry && entry->kind == Kind::file && entry->size <= largest ? contents.read_file(*entry)
                                                                      : "";
}

// The checkpoint's own word comes first, since a command may have ruined the files that lead from a
// linked work tree to its repository.
std::optional<host::GitLayout> layout_in(Contents& contents, const Checkpoint& then,
                                         const std::string& workspace) {
  constexpr std::string_view key = "gitdir:";
  const std::string pointer = text_in(contents, contents.find(then.roots, workspace + "/.git"));
  if (pointer.starts_with(key)) {
    std::string own = normal_path(trim(std::string_view(pointer).substr(key.size())), workspace);
    std::string common(parent_path(parent_path(own)));
    if (base_name(parent_path(own)) == "worktrees" && then.root_at(common) != nullptr)
      return host::GitLayout{.git_folder = std::move(own), .common_folder = std::move(common)};
  }
  return layout_of(workspace);
}

class Sparer {
 public:
  Sparer(Differences& differences, Contents& contents, std::string common_folder,
         std::string workspace)
      : differences_(differences),
        contents_(contents),
        common_(std::move(common_folder)),
        workspace_(std::move(workspace)) {}

  void consider(const OtherWorkTree& other) {
    const std::string modules = child_path(other.git_folder, "modules");
    const Change* reflog = written(child_path(other.git_folder, "logs/HEAD"));
    const bool has_used_submodules = has_written_index_in(modules);
    const bool was_used = reflog != nullptr || has_used_submodules || has_other_signs_of_use(other);
    if (reflog != nullptr)
      refs_.merge(branches_left(text_in(contents_, reflog->then), text_in(contents_, reflog->now)));
    if (!other.folder.empty() && is_within(parent_path(other.folder), common_))
      spare_files_in(other.folder, was_used);
    if (!was_used) return;
    if (other.git_folder != common_) {
      whole_.push_back(other.git_folder);
    } else {
      for (const std::string_view name : split_words(main_work_tree_names))
        whole_.push_back(shared(name));
      if (has_used_submodules) whole_.push_back(modules);
    }
    if (!other.branch.empty()) refs_.insert(other.branch);
  }

  void spare() {
    if (whole_.empty()) return;
    keep_new_stashes();
    keep_packed_refs();
    // A reftable has all branches in the same files, so none of them can be taken back alone.
    std::vector<std::string> unless_gone = {shared("reftable")};
    for (const std::string& ref : refs_) {
      unless_gone.push_back(shared(ref));
      if (ref != stash_ref) unless_gone.push_back(shared("logs/" + ref));
    }
    const std::vector<std::string> if_new = {shared("objects"), shared("lfs")};
    const std::string split_index = shared("sharedindex.");

    std::set<std::string> named;
    std::erase_if(differences_.changes, [&](const Change& change) {
      const bool is_added = change.what() == Change::What::added;
      const auto meets = [&](const std::string& place) {
        if (is_within(change.path, place)) named.insert(place);
        return is_within(change.path, place) || (is_added && is_within(place, change.path));
      };
      return std::ranges::any_of(whole_, meets) ||
             (change.now && std::ranges::any_of(unless_gone, meets)) ||
             (is_added &&
              (std::ranges::any_of(if_new, meets) || change.path.starts_with(split_index)));
    });
    for (const std::string& path : named) {
      using Why = Leftover::Why;
      differences_.leftovers.push_back(
          {.path = path,
           .why = path == shared("reftable") ? Why::shared_reftable : Why::other_work_tree});
    }
  }

 private:
  std::string shared(std::string_view name) const { return child_path(common_, name); }

  // A bare repository's work trees often lie inside it, and so in the checkpoint. Files change
  // there with no trace in Git's own.
  void spare_files_in(const std::string& folder, bool even_if_gone) {
    const std::size_t count = std::erase_if(differences_.changes, [&](const Change& change) {
      return is_within(change.path, folder) && !is_within(change.path, workspace_) &&
             (even_if_gone || change.now);
    });
    if (count > 0)
      differences_.leftovers.push_back({.path = folder, .why = Leftover::Why::other_work_tree});
  }

  static bool is_written(const Change& change) { return change.now && change.now->size > 0; }

  // Null unless the file has new content.
  Change* written(const std::string& path) {
    const auto found = std::ranges::find(differences_.changes, path, &Change::path);
    return found != differences_.changes.end() && is_written(*found) ? &*found : nullptr;
  }

  bool has_written_index_in(const std::string& folder) const {
    return std::ranges::any_of(differences_.changes, [&](const Change& change) {
      return is_within(change.path, folder) && base_name(change.path) == "index" &&
             is_written(change);
    });
  }

  bool has_other_signs_of_use(const OtherWorkTree& other) {
    const std::string index = child_path(other.git_folder, "index");
    // `git add` holds the lock while it writes objects that the index does not name yet.
    const auto is_lock = [lock = index + ".lock"](const Change& change) {
      return change.now && change.path == lock;
    };
    // The main work tree's HEAD lies in the reftable that all of them write.
    const bool has_moved_head =
        other.git_folder != common_ &&
        written(child_path(other.git_folder, "reftable/tables.list")) != nullptr;
    const bool has_committed = written(child_path(other.git_folder, "COMMIT_EDITMSG")) != nullptr;
    return has_moved_head || has_committed || written(index) != nullptr ||
           std::ranges::any_of(differences_.changes, is_lock);
  }

  // The stashes are the lines of one reflog. Those that were dropped come back beneath the new.
  void keep_new_stashes() {
    Change* change = written(child_path(shared("logs"), stash_ref));
    if (change == nullptr) return;
    const std::string earlier = text_in(contents_, change->then);
    const std::string both = with_new_entries(earlier, text_in(contents_, change->now));
    if (both == earlier) return;
    refs_.emplace(stash_ref);
    restore_as(*change, both);
  }

  // `git gc` moves each ref from a file of its own to `packed-refs`. So that file is restored with
  // the present lines of the spared refs, and their old files, which would override those, are not.
  void keep_packed_refs() {
    Change* change = written(shared("packed-refs"));
    if (change == nullptr) return;
    PackedRefs wanted = parse_packed_refs(text_in(contents_, change->then));
    PackedRefs present = parse_packed_refs(text_in(contents_, change->now));
    bool has_moved_any = false;
    for (const std::string& ref : refs_) {
      if (!present.contains(ref) || wanted[ref] == present[ref]) continue;
      wanted[ref] = present[ref];
      whole_.push_back(shared(ref));
      has_moved_any = true;
    }
    if (!has_moved_any) return;
    wanted.try_emplace("", present[""]);
    restore_as(*change, text_of(wanted));
  }

  // For a file that was written.
  void restore_as(Change& change, const std::string& text) {
    if (!change.now || text == text_in(contents_, change.now)) {
      whole_.push_back(change.path);
      return;
    }
    Entry merged = *change.now;
    merged.form = Form::whole;
    merged.size = text.size();
    merged.content = contents_.packs().put(text);
    change.then = std::move(merged);
  }

  Differences& differences_;
  Contents& contents_;
  std::string common_;
  std::string workspace_;
  std::vector<std::string> whole_;  // even what has gone from these places stays away
  std::set<std::string> refs_;
};

}  // namespace

void spare_other_work_trees(Differences& differences, Contents& contents, const Checkpoint& then,
                            const std::string& workspace) {
  const std::optional<host::GitLayout> layout = layout_in(contents, then, workspace);
  if (!layout) return;
  Sparer sparer(differences, contents, layout->common_folder, workspace);
  for (const OtherWorkTree& other : other_work_trees(workspace, *layout)) sparer.consider(other);
  sparer.spare();
}

}  // namespace vaultc::checkpoint
