#include "supervisor/git/git_work.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/git_names.hpp"
#include "base/text.hpp"
#include "host/git.hpp"
#include "host/real_folder.hpp"
#include "plan/protections.hpp"
#include "supervisor/git/config_change.hpp"

namespace vaultc::supervisor {
namespace {

constexpr std::size_t config_size_limit = std::size_t{4} << 20;
constexpr std::size_t most_made_configs = 4096;
constexpr std::size_t most_control_files = 100'000;

// Closed unless it is the regular file that the command saw.
Descriptor open_seen_file(const Descriptor& folder, const exec::Found& seen, int mode) {
  if (seen.status.kind != FileKind::file) return {};
  Descriptor file(openat(folder.get(), std::string(base_name(seen.path)).c_str(),
                         mode | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
  struct stat found {};
  if (!file || fstat(file.get(), &found) != 0) return {};
  const host::FileStatus status = host::status_of(found);
  const bool is_the_same = status.kind == FileKind::file && status.device == seen.status.device &&
                           status.inode == seen.status.inode;
  return is_the_same ? std::move(file) : Descriptor();
}

bool write_at(const Descriptor& file, std::size_t offset, std::string_view bytes) {
  return lseek(file.get(), static_cast<off_t>(offset), SEEK_SET) >= 0 &&
         write_all(file.get(), bytes);
}

// Renaming a new file into place would drop the read-only mount in every running sandbox, and a
// command could open that window whenever it liked. So this writes in place, while Git's lock is
// held. Blank lines first reserve the space, and then pad the one write, so that the file is a
// whole config after each step. Gives the error, or 0.
int overwrite(const Descriptor& file, std::size_t old_size, const std::string& text) {
  std::string padded = text;
  padded.resize(std::max(old_size, text.size()), '\n');
  if (!write_at(file, old_size, std::string(padded.size() - old_size, '\n'))) {
    const int error = errno;
    return ftruncate(file.get(), static_cast<off_t>(old_size)) == 0 ? error : errno;
  }
  const bool is_written =
      write_at(file, 0, padded) && ftruncate(file.get(), static_cast<off_t>(text.size())) == 0;
  return is_written ? 0 : errno;
}

bool is_gits_trial_link(std::string_view path) {
  constexpr std::string_view pattern = "tXXXXXX";
  return base_name(path).size() == pattern.size() && base_name(path).starts_with(pattern[0]);
}

}  // namespace

std::optional<GitWork::Outcome> GitWork::take_over(const exec::Call& call,
                                                   const exec::Found& target,
                                                   const exec::Found& source) {
  if (inner_path(target.path).empty()) return std::nullopt;
  if (call.kind == exec::Call::Kind::remove) {
    // Git clears up after a clone that failed.
    const bool is_ours = deeds_.made_configs.contains(target.path);
    if (is_ours || is_left_by_a_work_tree(target.path)) return remove(target);
  }
  // No link may be made among the submodules, but without this one Git concludes that there are
  // none.
  if (call.kind == exec::Call::Kind::make_link && is_gits_trial_link(target.path) &&
      inner_path(target.path).starts_with("modules/") &&
      plan_.place_of(target.path)->can(access::Access::write)) {
    const Descriptor folder = host::open_real_folder(parent_path(target.path));
    const std::string name(base_name(target.path));
    return Outcome{.error = symlinkat("testing", folder.get(), name.c_str()) == 0 ? 0 : errno};
  }
  const bool commits_a_lock =
      call.kind == exec::Call::Kind::rename && !call.swaps && source.path == target.path + ".lock";
  if (commits_a_lock && is_guarded_config(target.path)) return write_config(target, source);
  return std::nullopt;
}

void GitWork::note_write(const std::string& path) {
  const std::string_view inner = inner_path(path);
  if (!inner.starts_with("modules/") && !inner.starts_with("worktrees/")) return;
  const std::string folder(parent_path(path));
  if (base_name(folder) == "hooks" && !path.ends_with(".sample")) {
    deeds_.control_files.insert(folder);
  }
  if (is_listed(git_control_names, base_name(path))) deeds_.control_files.insert(path);
  // The Git folder itself stands for all that is in it.
  if (deeds_.control_files.size() > most_control_files)
    deeds_.control_files = {plan_.watched_git_folder};
}

std::string_view GitWork::inner_path(std::string_view path) const {
  const std::string& folder = plan_.watched_git_folder;
  if (folder.empty() || path == folder || !is_within(path, folder)) return {};
  return path.substr(folder.size() + 1);
}

// What a written rule forbids stays forbidden.
bool GitWork::is_only_protected(const std::string& path) const {
  const auto is_written_restriction = [](const access::PathEntry* entry) {
    return entry->standing != access::Standing::protection &&
           entry->restricts(access::Access::write);
  };
  return plan_.files.allowed(path).has(access::Access::read) &&
         std::ranges::none_of(plan_.files.covering(path), is_written_restriction);
}

bool GitWork::is_guarded_config(const std::string& path) const {
  if (base_name(path) != "config" || !is_only_protected(path)) return false;
  if (!plan_.place_of(path + ".lock")->can(access::Access::write)) return false;
  const std::string_view inner = inner_path(path);
  const bool is_in_a_work_trees_submodule =
      inner.starts_with("worktrees/") && has_text(inner, "/modules/");
  if (inner != "config" && !inner.starts_with("modules/") && !is_in_a_work_trees_submodule)
    return false;
  if (plan::protection_against(plan_, path, FileKind::file)) return true;
  // No pattern names those of another work tree.
  return is_in_a_work_trees_submodule && !has_text(inner, "/refs/") &&
         plan::guards_submodule_file(plan_, path);
}

// Git, outside the sandbox, will put the submodule's files there.
bool GitWork::is_own_folder(const std::string& git_folder, const std::string& work_tree) const {
  const host::Disk& disk = host::real_disk();
  const std::string path = normal_path(work_tree, git_folder);
  const host::Resolved found =
      host::resolve(disk, is_absolute(work_tree) ? work_tree : git_folder + "/" + work_tree);
  if (found.path != path || path == plan_.workspace || !is_within(path, plan_.workspace) ||
      is_within(path, plan_.watched_git_folder) ||
      !plan_.files.allowed(path).has(access::Access::write))
    return false;
  const auto is_protected_inside = [&](const access::PathEntry& entry) {
    return entry.standing == access::Standing::protection && is_within(entry.pattern.root, path) &&
           base_name(entry.pattern.root) != ".git";
  };
  return std::ranges::none_of(plan_.files.entries(), is_protected_inside) &&
         host::pointed_git_folder(disk, path) == git_folder;
}

// Git removes the work tree first, and then its folder here, in no particular order.
bool GitWork::is_left_by_a_work_tree(const std::string& path) const {
  if (is_released(child_path(path, "commondir"))) return true;
  if (!is_listed("commondir config.worktree", base_name(path))) return false;
  const std::string folder(parent_path(path));
  if (inner_path(parent_path(folder)) != "worktrees" || plan_.place_at(path) == nullptr ||
      !is_only_protected(path))
    return false;
  const host::Disk& disk = host::real_disk();
  if (host::pointed_git_folder(disk, plan_.workspace) == folder) return false;
  const std::string pointer(trim(disk.read_start(child_path(folder, "gitdir"))));
  return pointer.empty() || disk.status(normal_path(pointer, folder)).kind == FileKind::missing;
}

GitWork::Outcome GitWork::write_config(const exec::Found& target, const exec::Found& lock) {
  const std::string git_folder(parent_path(target.path));
  const Descriptor folder = host::open_real_folder(git_folder);
  const Descriptor lock_file = open_seen_file(folder, lock, O_RDONLY);
  const bool is_missing = target.status.kind == FileKind::missing;
  Descriptor file = open_seen_file(folder, target, O_RDWR);
  if (!lock_file || (!file && !is_missing)) return {.objection = "it cannot be opened as a file"};
  const std::optional<std::string> after = read_all(lock_file.get(), config_size_limit);
  const std::optional<std::string> before =
      is_missing ? std::string() : read_all(file.get(), config_size_limit);
  if (!before || !after) return {.objection = "it is larger than 4 MiB"};

  ConfigOwner owner = ConfigOwner::submodule;
  if (git_folder == plan_.watched_git_folder) {
    owner = ConfigOwner::repository;
  } else if (is_missing || deeds_.made_configs.contains(target.path)) {
    owner = ConfigOwner::new_submodule;
    if (deeds_.made_configs.size() >= most_made_configs)
      return {.objection = "one command may make 4,096 submodules at most"};
  }
  if (std::optional<std::string> objection =
          objection_to({.before = *before,
                        .after = *after,
                        .owner = owner,
                        .is_own_folder = [&](const std::string& tree) {
                          return is_own_folder(git_folder, tree);
                        }}))
    return {.objection = std::move(*objection)};

  constexpr mode_t usual_mode = 0644;
  if (is_missing)
    file.reset(openat(folder.get(), "config", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, usual_mode));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) return {.error = errno};
  const int error = *before == *after ? 0 : overwrite(file, before->size(), *after);
  if (owner == ConfigOwner::new_submodule) {
    MadeConfig& made = deeds_.made_configs[target.path];
    made.inode = status.st_ino;
    made.text = error == 0 ? *after : *before;
  }
  if (error == 0) unlinkat(folder.get(), "config.lock", 0);
  return {.error = error};
}

// It is a mount point only in the sandbox, so we can remove it where the command cannot.
GitWork::Outcome GitWork::remove(const exec::Found& target) {
  const Descriptor folder = host::open_real_folder(parent_path(target.path));
  const std::string name(base_name(target.path));
  const int flags = target.status.kind == FileKind::folder ? AT_REMOVEDIR : 0;
  if (unlinkat(folder.get(), name.c_str(), flags) != 0) return {.error = errno};
  deeds_.made_configs.erase(target.path);
  deeds_.removed.push_back(target.path);
  if (name == "commondir") released_.insert(target.path);
  return {};
}

}  // namespace vaultc::supervisor
