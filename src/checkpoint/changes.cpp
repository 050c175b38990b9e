#include "checkpoint/changes.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/path.hpp"

namespace vaultc::checkpoint {
namespace {

bool is_a_folder(const Entry* entry) { return entry != nullptr && entry->kind == Kind::folder; }

std::optional<Entry> copy_of(const Entry* entry) {
  return entry == nullptr ? std::nullopt : std::optional(*entry);
}

class Comparer {
 public:
  Comparer(Contents& contents, const std::vector<std::string>& paths)
      : contents_(contents), paths_(paths) {}

  // False if something stays at or beneath `path` that the checkpoint does not have.
  bool compare(const std::string& path, const Entry* then, const Entry* now) {
    const auto holds_it = [&](const std::string& chosen) { return is_within(path, chosen); };
    const auto lies_in_it = [&](const std::string& chosen) { return is_within(chosen, path); };
    if (paths_.empty() || std::ranges::any_of(paths_, holds_it))
      return compare_whole(path, then, now);
    if (std::ranges::any_of(paths_, lies_in_it)) compare_on_the_way(path, then, now);
    return false;
  }

  Differences finish() && { return std::move(found_); }

 private:
  void compare_on_the_way(const std::string& path, const Entry* then, const Entry* now) {
    if (then != nullptr && !is_held(then->kind)) return add_leftover(path, then->kind);
    if (!is_a_folder(then) || is_a_folder(now)) {
      compare_inside(path, then, now);
      return;
    }
    add(path, then, now);
    const std::size_t count = found_.changes.size();
    compare_inside(path, then, now);
    if (found_.changes.size() == count) found_.changes.pop_back();  // nothing needs the folder
  }

  bool compare_whole(const std::string& path, const Entry* then, const Entry* now) {
    if (then != nullptr && !is_held(then->kind)) {
      // Only what took the place of a folder or a socket is sure to be new.
      const bool is_new = now != nullptr && is_held(now->kind) && !is_a_folder(now) &&
                          (then->kind == Kind::rebuilt || then->kind == Kind::special);
      if (is_new) add(path, nullptr, now);
      if (now == nullptr || now->kind != then->kind) add_leftover(path, then->kind);
      return true;
    }
    if (then == nullptr && now == nullptr) return true;
    if (then == nullptr && !is_held(now->kind)) {
      add_leftover(path, now->kind);
      return false;
    }

    const std::size_t position = found_.changes.size();
    if (then == nullptr || now == nullptr || !are_same(*then, *now)) add(path, then, now);
    const bool can_be_emptied = compare_inside(path, then, now);
    if (then != nullptr || can_be_emptied) return true;
    found_.changes.erase(found_.changes.begin() + static_cast<std::ptrdiff_t>(position));
    return false;
  }

  bool compare_inside(const std::string& path, const Entry* then, const Entry* now) {
    if (!is_a_folder(then) && !is_a_folder(now)) return true;
    if (is_a_folder(then) && is_a_folder(now) && then->content == now->content) return true;
    Listing earlier(is_a_folder(then) ? contents_.packs().get(then->content) : "");
    Listing later(is_a_folder(now) ? contents_.packs().get(now->content) : "");
    bool can_be_emptied = true;
    while (earlier.current() != nullptr || later.current() != nullptr) {
      const Entry* old_entry = earlier.current();
      const Entry* new_entry = later.current();
      if (old_entry != nullptr && new_entry != nullptr && old_entry->name != new_entry->name)
        (old_entry->name < new_entry->name ? new_entry : old_entry) = nullptr;
      const std::string& name = (old_entry != nullptr ? old_entry : new_entry)->name;
      can_be_emptied &= compare(child_path(path, name), old_entry, new_entry);
      if (old_entry != nullptr) earlier.advance();
      if (new_entry != nullptr) later.advance();
    }
    return can_be_emptied;
  }

  void add(const std::string& path, const Entry* then, const Entry* now) {
    found_.changes.push_back({.path = path, .then = copy_of(then), .now = copy_of(now)});
  }

  void add_leftover(const std::string& path, Kind kind) {
    using Why = Leftover::Why;
    if (kind == Kind::special) return;
    const Why why = kind == Kind::rebuilt      ? Why::rebuilt
                    : kind == Kind::unreadable ? Why::unreadable
                                               : Why::too_large;
    found_.leftovers.push_back({.path = path, .why = why});
  }

  Contents& contents_;
  const std::vector<std::string>& paths_;
  Differences found_;
};

}  // namespace

bool are_same(const Entry& then, const Entry& now) {
  const bool has_its_owner = then.user == now.user && then.group == now.group;
  return then.kind == now.kind && then.mode == now.mode && then.target == now.target &&
         (then.kind != Kind::file || (then.form == now.form && then.content == now.content)) &&
         (has_its_owner || geteuid() != 0);
}

Differences compare(Contents& contents, const Checkpoint& then, const Checkpoint& now,
                    const std::vector<std::string>& paths) {
  Comparer comparer(contents, paths);
  for (const Root& root : then.roots) {
    // A root that was missing says nothing of what is there now.
    if (root.entry) comparer.compare(root.path, &*root.entry, now.root_at(root.path));
  }
  return std::move(comparer).finish();
}

bool are_alike(const std::vector<Change>& first, const std::vector<Change>& second) {
  return std::ranges::equal(first, second, [](const Change& one, const Change& other) {
    return one.path == other.path && one.what() == other.what();
  });
}

}  // namespace vaultc::checkpoint
