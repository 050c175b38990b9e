#include "checkpoint/hard_links.hpp"

#include "base/path.hpp"

namespace vaultc::checkpoint {

HardLinks::HardLinks(Contents& contents, const Checkpoint& then, const Checkpoint& now,
                     const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    if (change.then && change.then->kind == Kind::file)
      twins_.try_emplace(identity_of(*change.then));
  }
  if (twins_.empty()) return;
  for (const Root& root : then.roots) {
    const Entry* present = now.root_at(root.path);
    if (root.entry && present != nullptr)
      find_twins(contents, std::string(parent_path(root.path)), *root.entry, *present);
  }
}

// The two entries have one name in `folder`.
void HardLinks::find_twins(Contents& contents, const std::string& folder, const Entry& then,
                           const Entry& now) {
  if (then.kind != now.kind) return;
  if (then.kind == Kind::file) {
    const auto found = twins_.find(identity_of(then));
    if (found != twins_.end() && are_same(then, now))
      found->second = Twin{.path = child_path(folder, then.name), .stamp = now.stamp};
  }
  if (then.kind != Kind::folder) return;
  const std::string path = child_path(folder, then.name);
  try {
    Listing later(contents.packs().get(now.content));
    for (Listing earlier(contents.packs().get(then.content)); earlier.current() != nullptr;
         earlier.advance()) {
      if (const Entry* present = later.seek(earlier.current()->name))
        find_twins(contents, path, *earlier.current(), *present);
    }
  } catch (const Damage&) {
    return;  // nothing is restored from this folder, or comparing would have found it
  }
}

}  // namespace vaultc::checkpoint
