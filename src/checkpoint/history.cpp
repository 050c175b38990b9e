#include "checkpoint/history.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/path.hpp"
#include "base/text.hpp"
#include "checkpoint/expiry.hpp"
#include "checkpoint/git_layout.hpp"
#include "checkpoint/scan.hpp"
#include "checkpoint/shared_repository.hpp"

namespace vaultc::checkpoint {
namespace {

// Each further scan has found one more damaged pack.
constexpr int most_scans = 100;

bool has_store(const Subject& subject) {
  return host::real_disk().status(store_folder(subject)).kind != FileKind::missing;
}

// Outside a repository the workspace is the current folder, and the user may have gone further in.
// A project that has lost its `.git` counts as part of the repository around it.
[[noreturn]] void throw_none_taken(const Subject& subject, const UndoRequest& request) {
  const std::string message = "there is no checkpoint of " + subject.workspace;
  Subject other = subject;
  if (is_within(request.working_folder, subject.workspace))
    other.workspace = request.working_folder;
  for (; other.workspace != "/"; other.workspace.resize(parent_path(other.workspace).size())) {
    // Our own store may be locked, by us.
    if (other.workspace != subject.workspace && !list(other).empty())
      throw Error(ErrorCode::checkpoint, message,
                  format_text("another folder has some: give `--workspace {}`",
                              shell_quote(other.workspace)));
  }
  throw Error(ErrorCode::checkpoint, message, "`vaultc run --checkpoint` takes one");
}

[[noreturn]] void throw_damaged(Id id, const std::string& what) {
  throw Error(ErrorCode::damaged_checkpoint,
              format_text("checkpoint {} is damaged, so nothing was restored: {}", id, what),
              "choose another from `vaultc undo --list`, or name the paths to restore");
}

bool is_repeat_of(const Checkpoint& earlier, const Checkpoint& later) {
  constexpr std::chrono::minutes recent{10};
  const auto are_same = [](const Root& first, const Root& second) {
    return first.path == second.path && first.entry && second.entry &&
           first.entry->mode == second.entry->mode && first.entry->content == second.entry->content;
  };
  return earlier.cause == later.cause && later.time - earlier.time < recent &&
         std::ranges::equal(earlier.roots, later.roots, are_same);
}

// A bare repository may have a work tree inside it, with a `Cargo.lock`.
bool is_gits_lock(Contents& contents, const Checkpoint& then, std::string_view path) {
  if (!path.ends_with(".lock")) return false;
  for (std::string_view inner = path; inner != "/"; inner = parent_path(inner)) {
    const auto is_beside_it = [&](std::string_view name) {
      return contents.find(then.roots, child_path(parent_path(inner), name)).has_value();
    };
    if ((inner == path || is_listed("logs objects refs reftable", base_name(inner))) &&
        is_beside_it("HEAD") &&
        (is_beside_it("commondir") || (is_beside_it("objects") && is_beside_it("refs"))))
      return true;
  }
  return false;
}

// One `undo`, up to where it would change something.
class Preparation {
 public:
  Preparation(Store& store, const Subject& subject, const UndoRequest& request)
      : store_(store), subject_(subject) {
    choose(request);
    // Damage in what the present state shares with earlier checkpoints is mended by reading the
    // files again. The workspace has the only good copy of those, and is about to lose it.
    for (int scans = 1; !survey(); ++scans) {
      if (scans == most_scans) throw Damage("the store does not keep what is written to it");
    }
    require_known_paths();
    if (const std::optional<std::string> damage = first_damage(&Change::then))
      throw_damaged(preview_.checkpoint.id, *damage);
  }

  Preview& preview() { return preview_; }
  Checkpoint& present() { return present_; }

 private:
  void choose(const UndoRequest& request) {
    const std::vector<Id> ids = store_.ids();
    if (ids.empty()) throw_none_taken(subject_, request);
    // The latest is then of the very state that the user wanted to be rid of.
    const std::optional<Choice> unfinished = request.id ? std::nullopt : store_.unfinished_undo();
    const Id id = request.id.value_or(unfinished ? unfinished->id : ids.back());
    if (!contains(ids, id))
      throw Error(ErrorCode::checkpoint, format_text("there is no checkpoint {}", id),
                  "`vaultc undo --list` lists them");
    preview_ = {.checkpoint = store_.read(id),
                .paths = unfinished && request.paths.empty() ? unfinished->paths : request.paths,
                .resumes = unfinished.has_value()};
    if (preview_.checkpoint.is_damaged()) throw_damaged(id, "its record cannot be read");
  }

  // The checkpoint's own come first: a command may have made `.git` point elsewhere.
  std::vector<std::string> roots() const {
    std::vector<std::string> paths;
    for (const Root& root : preview_.checkpoint.roots) paths.push_back(root.path);
    for (const std::string& path : roots_of(subject_.workspace)) {
      const auto overlaps = [&](const std::string& other) {
        return is_within(path, other) || is_within(other, path);
      };
      if (std::ranges::none_of(paths, overlaps)) paths.push_back(path);
    }
    return paths;
  }

  // False if the present state is not safely stored.
  bool survey() {
    Scan found = scan(store_, subject_, roots(), HugeFile::is_left_out);
    present_ = std::move(found.checkpoint);
    try {
      preview_.differences =
          compare(store_.contents(), preview_.checkpoint, present_, preview_.paths);
      if (first_damage(&Change::now)) return false;
      if (preview_.paths.empty()) spare_what_is_gits();
    } catch (const Damage& damage) {
      throw_damaged(preview_.checkpoint.id, damage.what());
    }
    add_rebuilt_leftovers(found.rebuilt);
    return true;
  }

  // Nobody can tell whether these have changed, so no undo may seem to have restored them.
  void add_rebuilt_leftovers(const std::vector<std::string>& folders) {
    std::vector<Leftover>& leftovers = preview_.differences.leftovers;
    std::set<std::string> named;
    for (const Leftover& leftover : leftovers) named.insert(leftover.path);
    for (const std::string& folder : folders) {
      const auto holds_it = [&](const std::string& path) { return is_within(folder, path); };
      const bool is_chosen =
          preview_.paths.empty() || std::ranges::any_of(preview_.paths, holds_it);
      if (is_chosen && !named.contains(folder))
        leftovers.push_back({.path = folder, .why = Leftover::Why::rebuilt});
    }
  }

  void spare_what_is_gits() {
    Contents& contents = store_.contents();
    const Checkpoint& then = preview_.checkpoint;
    // An editor's Git may have held a lock just then. Put back, it would stop Git.
    std::erase_if(preview_.differences.changes, [&](const Change& change) {
      return !change.now && !change.was_folder() && is_gits_lock(contents, then, change.path);
    });
    spare_other_work_trees(preview_.differences, contents, then, subject_.workspace);
  }

  std::optional<std::string> first_damage(std::optional<Entry> Change::*side) {
    Progress progress{.stage = Progress::Stage::verifying};
    for (const Change& change : preview_.differences.changes) {
      const std::optional<Entry>& entry = change.*side;
      if (!entry || entry->kind != Kind::file) continue;
      try {
        store_.contents().verify_file(*entry);
      } catch (const Damage& damage) {
        return format_text("for {}, {}", change.path, damage.what());
      }
      ++progress.files;
      progress.bytes += entry->size;
      subject_.report(progress);
    }
    return std::nullopt;
  }

  void require_known_paths() {
    if (preview_.resumes) return;  // it may have removed them
    for (const std::string& path : preview_.paths) {
      if (!store_.contents().find(preview_.checkpoint.roots, path) &&
          !store_.contents().find(present_.roots, path))
        throw file_error(path, ErrorCode::checkpoint,
                         format_text("neither checkpoint {} nor one taken now would hold this",
                                     preview_.checkpoint.id),
                         where_else_to_find(path));
    }
  }

  // Each `rm -r` and each undo takes a checkpoint, so the latest is often too late.
  std::string where_else_to_find(const std::string& path) {
    const std::vector<Id> ids = store_.ids();
    for (auto id = ids.rbegin(); id != ids.rend(); ++id) {
      if (store_.contents().holds(store_.read(*id).roots, path))
        return format_text("checkpoint {0} holds it: `vaultc undo {0} -- {1}`", *id,
                           shell_quote(path));
    }
    return {};
  }

  Store& store_;
  const Subject& subject_;
  Preview preview_;
  Checkpoint present_;
};

}  // namespace

Taken take(const Subject& subject, std::string cause, Repeat repeat) {
  Store store(subject);
  Scan found = scan(store, subject, roots_of(subject.workspace), HugeFile::fails);
  found.checkpoint.cause = std::move(cause);
  const std::vector<Id> ids = store.ids();
  if (repeat == Repeat::use_latest && !ids.empty() &&
      is_repeat_of(store.read(ids.back()), found.checkpoint)) {
    store.contents().commit();  // it may have been mended
    found.checkpoint.id = ids.back();
  } else {
    store.add(found.checkpoint);
  }
  store.end_undo();
  Taken taken{.checkpoint = std::move(found.checkpoint), .unreadable = std::move(found.unreadable)};
  try {
    clear_idle_stores(subject, taken.checkpoint.time - subject.quota.age);
    drop_old_checkpoints(store, subject.quota, taken.checkpoint.time);
  } catch (const Error& error) {
    taken.untidy = error.what();
  }
  return taken;
}

std::vector<Checkpoint> list(const Subject& subject) {
  if (!has_store(subject)) return {};
  const Store store(subject);
  std::vector<Checkpoint> checkpoints;
  for (const Id id : store.ids()) checkpoints.push_back(store.read(id));
  return checkpoints;
}

Preview preview(const Subject& subject, const UndoRequest& request) {
  if (!has_store(subject)) throw_none_taken(subject, request);
  Store store(subject);
  return std::move(Preparation(store, subject, request).preview());
}

Undone undo(const Subject& subject, const UndoRequest& request, const UndoHooks& hooks) {
  if (!has_store(subject)) throw_none_taken(subject, request);
  Store store(subject);
  Preparation prepared(store, subject, request);
  const Preview& shown = prepared.preview();
  hooks.approve(shown);
  Undone undone;
  if (!shown.differences.changes.empty()) {
    Checkpoint& before = prepared.present();
    before.cause = format_text("before restoring checkpoint {}", shown.checkpoint.id);
    store.contents().commit();
    store.begin_undo({.id = shown.checkpoint.id, .paths = shown.paths});
    store.add(before);
    hooks.recorded(before);
    undone = {.before = before,
              .restored = restore(store.contents(), shown.checkpoint, before,
                                  shown.differences.changes, subject.report)};
  }
  if (undone.restored.failures.empty()) store.end_undo();
  return undone;
}

}  // namespace vaultc::checkpoint
