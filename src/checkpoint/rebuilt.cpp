#include "checkpoint/rebuilt.hpp"

#include <algorithm>

#include "checkpoint/file_access.hpp"
#include "checkpoint/git_layout.hpp"

namespace vaultc::checkpoint {
namespace {

// From the Cache Directory Tagging Specification.
constexpr const char* tag_name = "CACHEDIR.TAG";
constexpr std::string_view tag_signature = "Signature: 8a477f597d28d172789f06886806bc55";

std::vector<Root> distinct_roots(const Store& store) {
  std::vector<Root> roots;
  Digests seen;
  for (const Id id : store.ids()) {
    for (Root& root : store.read(id).roots) {
      if (root.entry && seen.insert(root.entry->content).second) roots.push_back(std::move(root));
    }
  }
  return roots;
}

}  // namespace

bool is_tagged_as_cache(int folder, const std::vector<std::string>& names) {
  if (!std::ranges::binary_search(names, std::string_view(tag_name))) return false;
  const Descriptor tag = open_file_in(folder, tag_name);
  std::string start;
  return tag && read_at(tag.get(), 0, tag_signature.size(), start) && start == tag_signature;
}

bool RebuiltFolders::must_hold(const std::string& path, const Entry* before,
                               const std::vector<std::string>& work_trees) {
  if (before != nullptr && is_held(before->kind)) return true;
  // If the latest left it out, the earlier ones were asked then.
  const bool was_left_out = before != nullptr && before->kind == Kind::rebuilt;
  if (!was_left_out && was_ever_held(path)) return true;
  return std::ranges::any_of(
      work_trees, [&](const std::string& work_tree) { return has_tracked_files(path, work_tree); });
}

bool RebuiltFolders::was_ever_held(const std::string& path) {
  if (!earlier_roots_) earlier_roots_ = distinct_roots(store_);
  return std::ranges::any_of(*earlier_roots_, [&](const Root& root) {
    return store_.contents().holds({&root, 1}, path);
  });
}

bool RebuiltFolders::has_tracked_files(const std::string& path, const std::string& work_tree) {
  const auto [known, is_new] = tracked_by_work_tree_.try_emplace(work_tree);
  if (is_new) known->second = names_in_index(work_tree);
  const std::vector<std::string>& tracked = known->second;
  const std::string name = path.substr(work_tree == "/" ? 1 : work_tree.size() + 1);
  const auto inside = std::ranges::lower_bound(tracked, name + '/');
  const bool is_submodule = std::ranges::binary_search(tracked, name);
  return is_submodule || (inside != tracked.end() && inside->starts_with(name + '/'));
}

}  // namespace vaultc::checkpoint
