#include "checkpoint/restore.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <set>

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "checkpoint/file_access.hpp"
#include "checkpoint/hard_links.hpp"
#include "host/real_folder.hpp"

namespace vaultc::checkpoint {
namespace {

// The open folders from a root down to the one that is being worked in.
class Descent {
 public:
  explicit Descent(const std::vector<Root>& roots) : roots_(roots) {}

  // The folder that holds `path`; -1, with `errno` set, if it cannot be reached without a link.
  int parent_of(const std::string& path) {
    const std::string_view wanted = parent_path(path);
    while (!steps_.empty() && !is_within(wanted, steps_.back().path)) steps_.pop_back();
    if (steps_.empty()) {
      const auto root = std::ranges::find_if(
          roots_, [&](const Root& candidate) { return is_within(path, candidate.path); });
      above_path_ = parent_path(root->path);
      above_ = host::open_real_folder(above_path_);
      if (!above_) return -1;
    }
    std::string reached = steps_.empty() ? above_path_ : steps_.back().path;
    for (const std::string_view name : split(wanted.substr(reached.size()), '/')) {
      if (name.empty()) continue;
      OpenFolder folder(innermost(), std::string(name), S_IRWXU);
      if (!folder) return -1;
      reached = child_path(reached, name);
      steps_.push_back({.path = reached, .folder = std::move(folder)});
    }
    return innermost();
  }

 private:
  struct Step {
    std::string path;
    OpenFolder folder;
  };

  int innermost() const { return steps_.empty() ? above_.get() : steps_.back().folder.get(); }

  const std::vector<Root>& roots_;
  std::string above_path_;
  Descriptor above_;
  std::vector<Step> steps_;
};

// Also if it has gone. Not by `changed`, which removing another hard link moves.
bool is_as_recorded(int folder, const std::string& name, const Entry* recorded) {
  struct stat status {};
  if (fstatat(folder, name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) return true;
  if (recorded == nullptr) return false;
  if (recorded->kind != Kind::file) return !S_ISREG(status.st_mode);
  const Stamp stamp = stamp_of(status);
  return stamp.inode == recorded->stamp.inode && stamp.modified == recorded->stamp.modified &&
         static_cast<std::uint64_t>(status.st_size) == recorded->size;
}

// Only root can give a file away. It must not run as its new owner instead.
mode_t mode_for(const Entry& entry, bool has_its_owner) {
  return has_its_owner || entry.kind == Kind::folder ? entry.mode
                                                     : entry.mode & ~(S_ISUID | S_ISGID);
}

bool set_owner_and_mode(int folder, const std::string& name, const Entry& entry) {
  const bool has_its_owner =
      fchownat(folder, name.c_str(), entry.user, entry.group, AT_SYMLINK_NOFOLLOW) == 0;
  return entry.kind == Kind::link ||
         fchmodat(folder, name.c_str(), mode_for(entry, has_its_owner), AT_SYMLINK_NOFOLLOW) == 0;
}

// Whether what is there must go before the checkpoint's can come.
bool is_in_the_way(const Change& change) {
  return change.now &&
         (!change.then || !is_held(change.now->kind) || change.was_folder() != change.is_folder());
}

class Restorer {
 public:
  Restorer(Contents& contents, const std::vector<Root>& roots, HardLinks hard_links,
           const ProgressReport& report)
      : contents_(contents),
        roots_(roots),
        hard_links_(std::move(hard_links)),
        descent_(roots),
        report_(report) {}

  // Removing comes first, since it makes room. A folder's mode comes last, since it may close it.
  Restored run(const std::vector<Change>& changes) && {
    for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
      if (is_in_the_way(*change)) attempt(*change, &Restorer::clear);
    }
    for (const Change& change : changes) {
      if (change.then) attempt(change, &Restorer::make);
    }
    for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
      if (change->was_folder()) attempt(*change, &Restorer::close_folder);
    }
    return std::move(restored_);
  }

 private:
  // Each is given the folder and the name in it. False, with `errno` set, if it failed.
  using Step = bool (Restorer::*)(const Change&, int, const std::string&);

  void attempt(const Change& change, Step step) {
    if (failed_.contains(change.path)) return;
    const int folder = descent_.parent_of(change.path);
    if (folder < 0 || !(this->*step)(change, folder, std::string(base_name(change.path)))) {
      restored_.failures.push_back(
          {.path = change.path,
           .cause = errno == changed_meanwhile ? "it changed meanwhile" : std::strerror(errno)});
      failed_.insert(change.path);
    }
    report_(progress_);
  }

  static bool fail_as_changed() {
    errno = changed_meanwhile;
    return false;
  }

  bool clear(const Change& change, int folder, const std::string& name) {
    const Entry& now = change.now.value();
    if (!is_held(now.kind)) return set_aside(change, folder, name);
    if (!is_as_recorded(folder, name, &now)) return fail_as_changed();
    if (!change.then) ++progress_.files;
    if (unlinkat(folder, name.c_str(), change.is_folder() ? AT_REMOVEDIR : 0) == 0) return true;
    const bool holds_more = errno == ENOTEMPTY || errno == EEXIST;
    return errno == ENOENT || (holds_more && change.then && set_aside(change, folder, name));
  }

  bool set_aside(const Change& change, int folder, const std::string& name) {
    constexpr std::size_t longest_stem = 200;
    std::string free_name;
    for (int number = 1; free_name.empty() || !is_as_recorded(folder, free_name, nullptr); ++number)
      free_name = format_text("{}.set-aside-{}", name.substr(0, longest_stem), number);
    if (renameat(folder, name.c_str(), folder, free_name.c_str()) != 0) return errno == ENOENT;
    restored_.set_aside.push_back(child_path(parent_path(change.path), free_name));
    return true;
  }

  bool make(const Change& change, int folder, const std::string& name) {
    const Entry& then = change.then.value();
    ++progress_.files;
    progress_.bytes += then.size;
    if (change.was_folder())
      return change.is_folder() || mkdirat(folder, name.c_str(), S_IRWXU) == 0;

    // One that a killed `undo` left is in no earlier checkpoint, so the next removes it.
    std::string draft;
    while (draft.empty() || !is_as_recorded(folder, draft, nullptr))
      draft = format_text(".vaultc-undo-{}-{}", getpid(), ++drafts_);
    const Entry* replaced = change.now && !is_in_the_way(change) ? &*change.now : nullptr;
    if ((link_to_twin(then, folder, draft) || make_draft(then, folder, draft)) &&
        (is_as_recorded(folder, name, replaced) || fail_as_changed())) {
      struct stat made {};
      if (fstatat(folder, draft.c_str(), &made, AT_SYMLINK_NOFOLLOW) == 0 &&
          renameat(folder, draft.c_str(), folder, name.c_str()) == 0) {
        if (then.kind == Kind::file)
          hard_links_.twin_of(then) = HardLinks::Twin{.path = change.path, .stamp = stamp_of(made)};
        return true;
      }
    }
    const int cause = errno;
    unlinkat(folder, draft.c_str(), 0);
    errno = cause;
    return false;
  }

  // Where that cannot be done, the file is written apart.
  bool link_to_twin(Entry entry, int folder, const std::string& name) {
    if (entry.kind != Kind::file) return false;
    const std::optional<HardLinks::Twin>& twin = hard_links_.twin_of(entry);
    if (!twin) return false;
    Descent way(roots_);
    const int its_folder = way.parent_of(twin->path);
    const std::string its_name(base_name(twin->path));
    if (its_folder < 0 || linkat(its_folder, its_name.c_str(), folder, name.c_str(), 0) != 0)
      return false;
    entry.stamp = twin->stamp;
    if (is_as_recorded(folder, name, &entry)) return true;
    unlinkat(folder, name.c_str(), 0);
    return false;
  }

  bool make_draft(const Entry& entry, int folder, const std::string& name) {
    if (entry.kind != Kind::file) {
      const int result = entry.kind == Kind::link
                             ? symlinkat(entry.target.c_str(), folder, name.c_str())
                             : mkfifoat(folder, name.c_str(), S_IRUSR | S_IWUSR);
      return result == 0 && set_owner_and_mode(folder, name, entry);
    }
    Descriptor file(
        openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (!file || !contents_.write_file(entry, file.get())) return false;
    const bool has_its_owner = fchown(file.get(), entry.user, entry.group) == 0;
    return fchmod(file.get(), mode_for(entry, has_its_owner)) == 0 && close(file.release()) == 0;
  }

  bool close_folder(const Change& change, int folder, const std::string& name) {
    // By descriptor, or a hard link that took its place would lead outside.
    Descriptor opened;
    if (const OpenFolder lent(folder, name, S_IRUSR); lent)
      opened.reset(fcntl(lent.get(), F_DUPFD_CLOEXEC, 0));
    if (!opened) return false;
    const Entry& then = change.then.value();
    const bool has_its_owner = fchown(opened.get(), then.user, then.group) == 0;
    return fchmod(opened.get(), mode_for(then, has_its_owner)) == 0;
  }

  static constexpr int changed_meanwhile = ESTALE;

  Contents& contents_;
  const std::vector<Root>& roots_;
  HardLinks hard_links_;
  Descent descent_;
  const ProgressReport& report_;
  Progress progress_{.stage = Progress::Stage::restoring};
  std::uint64_t drafts_ = 0;
  std::set<std::string> failed_;
  Restored restored_;
};

}  // namespace

Restored restore(Contents& contents, const Checkpoint& then, const Checkpoint& now,
                 const std::vector<Change>& changes, const ProgressReport& report) {
  return Restorer(contents, then.roots, HardLinks(contents, then, now, changes), report)
      .run(changes);
}

}  // namespace vaultc::checkpoint
