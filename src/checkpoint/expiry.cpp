#include "checkpoint/expiry.hpp"

namespace vaultc::checkpoint {
namespace {

// Finding what is still needed reads every listing. So it waits until the oldest checkpoint is a
// day overdue, and then makes room for many more.
constexpr std::chrono::days grace{1};

std::uint64_t size_to_shrink_to(const Quota& quota) { return quota.stored_bytes() / 4 * 3; }

// The content of some checkpoints.
struct Needed {
  Digests packed;
  Digests clones;
};

class Marker {
 public:
  explicit Marker(Contents& contents) : contents_(contents) {}

  // Adds what this checkpoint needs beyond those that were kept.
  void consider(const Checkpoint& checkpoint) {
    for (const Root& root : checkpoint.roots) {
      if (root.entry) mark(*root.entry);
    }
  }
  void keep() {
    kept_.packed.merge(considered_.packed);
    kept_.clones.merge(considered_.clones);
  }

  std::uint64_t size() const { return size_; }
  const Needed& kept() const { return kept_; }

 private:
  void mark(const Entry& entry) {
    if (entry.kind != Kind::file && entry.kind != Kind::folder) return;
    if (entry.form == Form::clone) {
      if (!kept_.clones.contains(entry.content) && considered_.clones.insert(entry.content).second)
        size_ += entry.size;
      return;
    }
    mark_packed(entry.content);
    if (entry.kind == Kind::file && entry.form == Form::whole) return;
    // Apart from the marks, since a command can write a file that has a listing's very bytes.
    if (!(entry.kind == Kind::folder ? seen_listings_ : seen_lists_).insert(entry.content).second)
      return;
    try {
      mark_inside(entry);
    } catch (const Damage&) {
      return;  // what it named cannot be reached any more
    }
  }

  void mark_inside(const Entry& entry) {
    if (entry.kind == Kind::file) {
      for (const Digest& piece : contents_.pieces_of(entry)) mark_packed(piece);
      return;
    }
    for (Listing listing(contents_.packs().get(entry.content)); listing.current() != nullptr;
         listing.advance())
      mark(*listing.current());
  }

  void mark_packed(const Digest& digest) {
    if (!kept_.packed.contains(digest) && considered_.packed.insert(digest).second)
      size_ += contents_.packs().stored_size(digest);
  }

  Contents& contents_;
  Needed kept_;
  Needed considered_;
  Digests seen_listings_;
  Digests seen_lists_;
  std::uint64_t size_ = 0;
};

}  // namespace

void drop_old_checkpoints(Store& store, const Quota& quota, Time now) {
  Contents& contents = store.contents();
  std::vector<Id> ids = store.ids();
  if (ids.empty()) return;
  const bool is_too_old = store.read(ids.front()).time < now - quota.age - grace;
  const bool is_too_large =
      contents.packs().size_on_disk() + contents.clones().size_on_disk() > quota.stored_bytes();
  if (!is_too_old && !is_too_large && !contents.packs().has_many_small_packs()) return;

  Marker marker(contents);
  for (const Id latest = ids.back(); !ids.empty(); ids.pop_back()) {
    const Checkpoint checkpoint = store.read(ids.back());
    const bool must_stay = checkpoint.id == latest;
    if (!must_stay && checkpoint.time < now - quota.age) break;
    marker.consider(checkpoint);
    if (!must_stay && is_too_large && marker.size() > size_to_shrink_to(quota)) break;
    marker.keep();
  }
  store.remove(ids);
  contents.clones().keep_only(marker.kept().clones);
  contents.packs().keep_only(marker.kept().packed);
}

}  // namespace vaultc::checkpoint
