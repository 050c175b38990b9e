#include "supervisor/sweep.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/git_names.hpp"
#include "base/text.hpp"
#include "host/git_folders.hpp"
#include "host/globs.hpp"
#include "host/real_folder.hpp"
#include "plan/protections.hpp"

namespace vaultc::supervisor {
namespace {

using What = plan::FileNews::What;

const host::Disk& disk() { return host::real_disk(); }

bool is_present(const std::string& path) { return disk().status(path).kind != FileKind::missing; }

bool is_empty_file(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 0;
}

bool is_out_of_sight(const std::string& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) != 0 && errno == EACCES;
}

// The first link on the way to `path`, the folder that we cannot enter, or `path` itself.
std::string first_at_fault(const std::string& path) {
  const host::Resolved found = host::resolve(disk(), path);
  std::string culprit = found.links.empty() ? path : found.links[0];
  while (!is_present(culprit) && culprit != "/") culprit.resize(parent_path(culprit).size());
  return culprit;
}

bool put_link_back(const plan::Watch& watch) {
  const Descriptor folder = host::open_real_folder(parent_path(watch.path));
  const std::string name(base_name(watch.path));
  return symlinkat(watch.link_target.c_str(), folder.get(), name.c_str()) == 0;
}

// A linked work tree's folder can be removed and made anew. With another `commondir`, or with none
// and a config of its own, it would steer the Git that runs in that work tree.
std::vector<std::string> control_files_of_work_tree(const std::string& folder) {
  if (disk().status(folder).kind == FileKind::link) return {folder};
  std::vector<std::string> found;
  for (const std::string_view name : split_words(git_control_names)) {
    std::string path = child_path(folder, name);
    if (is_present(path)) found.push_back(std::move(path));
  }
  return found;
}

}  // namespace

Sweep::Sweep(const plan::Plan& plan) : plan_(plan), known_matches_(pattern_matches()) {
  const bool is_macos = plan.platform == plan::Platform::macos;
  for (const plan::Watch& watch : plan.watches) {
    watched_.push_back(
        {.watch = watch,
         .was_out_of_sight = is_out_of_sight(watch.path),
         .had_its_folder = is_macos && is_present(std::string(parent_path(watch.path)))});
  }
}

std::set<std::string> Sweep::pattern_matches() const {
  std::vector<host::Glob> globs;
  for (const plan::WatchedPattern& watched : plan_.watched_patterns)
    globs.push_back({watched.pattern.root, watched.pattern.globs});
  std::set<std::string> found;
  host::expand_globs(disk(), globs, [&](std::size_t, const std::string& path, FileKind kind) {
    if (kind == FileKind::missing || !plan_.files.allowed(path).has(access::Access::write))
      found.insert(path);
  });
  if (!plan_.watched_git_folder.empty()) {
    host::InnerGitFolders inner = host::inner_git_folders(disk(), plan_.watched_git_folder);
    for (const std::string& folder : inner.worktrees)
      std::ranges::move(control_files_of_work_tree(folder),
                        std::back_inserter(inner.control_files));
    for (const std::string& path : inner.control_files) {
      if (plan::guards_submodule_file(plan_, path)) found.insert(path);
    }
  }
  std::erase_if(found,
                [](const std::string& path) { return host::is_inert_git_file(disk(), path); });
  return found;
}

bool Sweep::has_changed(const Watched& watched) const {
  const plan::Watch& watch = watched.watch;
  if (!watch.link_target.empty()) return disk().link_target(watch.path) != watch.link_target;
  struct stat status {};
  if (lstat(watch.path.c_str(), &status) == 0) return true;
  return errno == EACCES && !watched.was_out_of_sight;
}

Swept Sweep::look(Suspicion* suspicion) {
  Swept swept;
  std::optional<Blame> known_blame;
  const auto blame = [&] {
    if (!known_blame) known_blame = suspicion != nullptr ? suspicion->blame() : Blame::likely;
    return *known_blame;
  };

  std::erase_if(watched_, [&](const Watched& watched) {
    return has_changed(watched) && !deal_with(watched, blame(), swept);
  });
  Deeds none;
  Deeds& deeds = suspicion != nullptr ? suspicion->deeds() : none;
  std::ranges::move(std::exchange(deeds.news, {}), std::back_inserter(swept.news));
  for (const std::string& path : std::exchange(deeds.removed, {})) known_matches_.erase(path);
  check_made_configs(deeds, swept);
  report_later_files(std::exchange(deeds.later_files, {}), swept);

  for (const std::string& path : pattern_matches()) {
    if (known_matches_.contains(path) || deeds.made_configs.contains(path)) continue;
    const bool was_written = deeds.control_files.contains(path) ||
                             deeds.control_files.contains(plan_.watched_git_folder);
    // Git makes a work tree's `commondir` a moment before it fills it.
    if (was_written && base_name(path) == "commondir" && is_empty_file(path)) continue;
    const bool is_the_commands =
        (was_written || blame() == Blame::likely) && plan_.platform != plan::Platform::macos;
    if (is_the_commands && set_aside(path, swept)) continue;
    known_matches_.insert(path);
    adopt(path, swept);
  }
  if (suspicion != nullptr) suspicion->begin_round();
  return swept;
}

void Sweep::check_made_configs(Deeds& deeds, Swept& swept) const {
  for (auto next = deeds.made_configs.begin(); next != deeds.made_configs.end();) {
    auto& [path, made] = *next;
    // One that was replaced is a new file like any other.
    const bool is_ours = disk().status(path).inode == made.inode;
    const bool is_intact = is_ours && disk().read_up_to(path, made.text.size() + 1) == made.text;
    if (is_ours && !is_intact) set_aside(path, swept);
    // Git first changes the file's mode, to learn whether modes work here.
    if (is_intact && !made.is_guarded && has_text(made.text, "filemode")) {
      made.is_guarded = true;
      adopt(path, swept);
    }
    next = is_intact ? std::next(next) : deeds.made_configs.erase(next);
  }
}

void Sweep::report_later_files(const std::vector<std::string>& paths, Swept& swept) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> fresh;
  for (const std::string& path : paths) {
    if (is_present(path) && reported_later_files_.insert(path).second) fresh.push_back(path);
  }
  if (fresh.empty()) return;
  const std::size_t named = std::min(fresh.size(), most_named);
  std::string others = join(std::span(fresh).subspan(1, named - 1), ", ");
  if (named < fresh.size()) others += format_text(" and {} more", fresh.size() - named);
  swept.news.push_back({.what = What::runs_later, .path = fresh[0], .detail = std::move(others)});
}

bool Sweep::deal_with(const Watched& watched, Blame blame, Swept& swept) {
  const plan::Watch& watch = watched.watch;
  // Seatbelt refuses the name itself, so a command can only bring it along with a folder.
  if (watched.had_its_folder) blame = Blame::none;
  const bool is_only_reported =
      watch.response == plan::Watch::Response::report || watched.was_out_of_sight;
  if (is_only_reported || blame != Blame::likely) {
    if (blame != Blame::none) swept.news.push_back({.what = What::appeared, .path = watch.path});
    if (base_name(watch.path) != ".git") adopt(watch.path, swept);
    return false;
  }

  if (is_present(watch.path) || is_out_of_sight(watch.path)) {
    const std::string culprit = first_at_fault(watch.path);
    const bool could_be_its_work =
        culprit == watch.path ||
        plan_.files.allowed(parent_path(culprit)).has(access::Access::write);
    if (!could_be_its_work || !set_aside(culprit, swept)) return false;
  }
  if (!watch.link_target.empty() && put_link_back(watch))
    swept.news.push_back({.what = What::link_put_back, .path = watch.path});
  return true;
}

void Sweep::adopt(const std::string& path, Swept& swept) const {
  const host::Resolved found = host::resolve(disk(), path);
  // A link that the command may have made must not get the whole workspace closed.
  if (found.kind == FileKind::missing || is_within(plan_.workspace, found.path)) return;
  swept.new_guards.push_back(
      {.path = found.path, .hides_it = !plan_.files.allowed(path).has(access::Access::read)});
}

bool Sweep::set_aside(const std::string& path, Swept& swept) const {
  const std::string name(base_name(path));
  const Descriptor folder = host::open_real_folder(parent_path(path));
  struct stat status {};
  std::string aside = name + ".vaultc-blocked";
  for (int count = 2; fstatat(folder.get(), aside.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
       ++count)
    aside = format_text("{}.vaultc-blocked-{}", name, count);

  // The command may have made the folder read-only to keep the file in place.
  const bool is_open = fstat(folder.get(), &status) == 0 &&
                       ((status.st_mode & S_IRWXU) == S_IRWXU ||
                        fchmodat(folder.get(), ".", status.st_mode | S_IRWXU, 0) == 0);
  if (!is_open || renameat(folder.get(), name.c_str(), folder.get(), aside.c_str()) != 0) {
    swept.news.push_back(
        {.what = What::cannot_set_aside, .path = path, .detail = std::strerror(errno)});
    return false;
  }
  swept.news.push_back({.what = What::set_aside, .path = path, .detail = aside});
  return true;
}

// Walking the whole workspace would cost more than most commands, so this follows only the
// folders that changed.
std::vector<plan::FileNews> Sweep::nested_repositories() const {
  std::vector<plan::FileNews> news;
  if (!plan_.files.allowed(plan_.workspace).has(access::Access::write)) return news;
  const auto is_fresh = [&](const std::string& path) {
    return disk().status(path).changed >= started_;
  };
  host::walk(disk(), plan_.workspace,
             [&](const std::string& folder, const host::FolderEntry& entry) {
               const std::string path = child_path(folder, entry.name);
               if (entry.name != ".git") return entry.kind == FileKind::folder && is_fresh(path);
               if (folder != plan_.workspace && is_fresh(path + "/config"))
                 news.push_back({.what = What::nested_repository, .path = path});
               return false;
             });
  return news;
}

}  // namespace vaultc::supervisor
