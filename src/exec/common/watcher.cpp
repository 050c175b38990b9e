#include "exec/common/watcher.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/descriptor.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/git_folders.hpp"
#include "host/globs.hpp"
#include "plan/protections.hpp"

namespace vaultc::exec {
namespace {

const host::Disk& disk() { return host::real_disk(); }

// Follows no link, so that a running command cannot steer a rename to a file outside.
Descriptor open_real_folder(std::string_view path) {
  Descriptor folder(open("/", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
#ifdef O_PATH
  constexpr int mode = O_PATH;
#else
  constexpr int mode = O_RDONLY;
#endif
  for (const std::string_view name : split(path.substr(1), '/')) {
    if (!name.empty())
      folder.reset(openat(folder.get(), std::string(name).c_str(),
                          mode | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  }
  return folder;
}

}  // namespace

Watcher::Watcher(const plan::Plan& plan, const LaunchOptions& options)
    : plan_(plan), options_(options), matched_at_launch_(pattern_matches()) {
  if (plan.platform != plan::Platform::gnu_linux) return;
  for (const plan::Place& place : plan.places) {
    const plan::Place* parent = plan.parent_of(place);
    const auto is_taken_away = [&](access::Access access) {
      return parent != nullptr && parent->can(access) && !place.can(access);
    };
    if (is_taken_away(access::Access::read) || is_taken_away(access::Access::write))
      guarded_inodes_[place.path] = disk().status(place.path).inode;
  }
}

std::set<std::string> Watcher::pattern_matches() const {
  std::vector<host::Glob> globs;
  for (const plan::WatchedPattern& watched : plan_.watched_patterns)
    globs.push_back({watched.pattern.root, watched.pattern.globs});
  std::set<std::string> found;
  host::expand_globs(disk(), globs, [&](std::size_t, const std::string& path, FileKind kind) {
    if (kind == FileKind::missing || !plan_.files.allowed(path).has(access::Access::write))
      found.insert(path);
  });
  if (!plan_.watched_git_folder.empty()) {
    for (const std::string& path :
         host::inner_git_folders(disk(), plan_.watched_git_folder).control_files) {
      if (plan::guards_submodule_file(plan_, path)) found.insert(path);
    }
  }
  std::erase_if(found,
                [](const std::string& path) { return host::is_inert_git_file(disk(), path); });
  return found;
}

void Watcher::set_aside(const std::string& path) {
  const std::string name(base_name(path));
  const Descriptor folder = open_real_folder(parent_path(path));
  struct stat status {};
  std::string aside = name + ".vaultc-blocked";
  for (int count = 2; fstatat(folder.get(), aside.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0;
       ++count)
    aside = format_text("{}.vaultc-blocked-{}", name, count);
  // The command may have made the folder read-only to keep the file in place.
  const bool is_open = fstat(folder.get(), &status) == 0 &&
                       ((status.st_mode & S_IRWXU) == S_IRWXU ||
                        fchmodat(folder.get(), ".", status.st_mode | S_IRWXU, 0) == 0);
  if (is_open && renameat(folder.get(), name.c_str(), folder.get(), aside.c_str()) == 0) {
    options_.notice(
        format_text("{} is protected and appeared during the run; it is now {}", path, aside));
  } else if (const int cause = errno; reported_.insert(path).second) {
    options_.notice(
        format_text("{} is protected, appeared during the run, and cannot be renamed: {}", path,
                    std::strerror(cause)));
  }
}

// When a program outside saves a file by renaming another over it, as Git and editors do, the
// kernel drops the mount that guarded its name.
void Watcher::report_replaced_files() {
  for (auto at = guarded_inodes_.begin(); at != guarded_inodes_.end();) {
    const host::FileStatus now = disk().status(at->first);
    if (now.kind == FileKind::missing || now.inode == at->second) {
      ++at;
      continue;
    }
    options_.notice(at->first +
                    " was replaced during the run, so this sandbox no longer guards it");
    at = guarded_inodes_.erase(at);
  }
}

void Watcher::check_names() {
  report_replaced_files();
  for (const plan::Watch& watch : plan_.watches) {
    const bool is_link = !watch.link_target.empty();
    if (is_link && disk().link_target(watch.path) == watch.link_target) continue;
    const bool is_present = disk().status(watch.path).kind != FileKind::missing;
    const bool is_out_of_sight = !is_present && errno == EACCES;
    if (watch.response == plan::Watch::Response::report) {
      if (is_present && reported_.insert(watch.path).second)
        options_.notice(watch.path + " appeared during the run; read it before you rely on it");
      continue;
    }
    if (is_present || is_out_of_sight) {
      // What is at fault is the first link on the way, or the folder that we cannot enter.
      const host::Resolved found = host::resolve(disk(), watch.path);
      std::string culprit = found.links.empty() ? watch.path : found.links[0];
      while (disk().status(culprit).kind == FileKind::missing && culprit != "/")
        culprit.resize(parent_path(culprit).size());
      if (plan_.files.allowed(parent_path(culprit)).has(access::Access::write) ||
          culprit == watch.path)
        set_aside(culprit);
    }
    if (is_link &&
        symlinkat(watch.link_target.c_str(), open_real_folder(parent_path(watch.path)).get(),
                  std::string(base_name(watch.path)).c_str()) == 0) {
      options_.notice("the protected link " + watch.path +
                      " was changed during the run, and has been put back");
    }
  }
}

// Walking the whole workspace would cost more than most commands, so this follows only the
// folders that changed.
void Watcher::report_nested_repositories() const {
  if (!plan_.files.allowed(plan_.workspace).has(access::Access::write)) return;
  const auto has_changed = [&](const std::string& path) {
    return disk().status(path).changed >= started_;
  };
  host::walk(disk(), plan_.workspace,
             [&](const std::string& folder, const host::FolderEntry& entry) {
               const std::string path = child_path(folder, entry.name);
               if (entry.name != ".git") return entry.kind == FileKind::folder && has_changed(path);
               if (folder != plan_.workspace && has_changed(path + "/config"))
                 options_.notice("the repository " + path +
                                 " was made or configured during the run; read its config and "
                                 "hooks before you use Git there");
               return false;
             });
}

void Watcher::check_everything() {
  check_names();
  report_nested_repositories();
  for (const std::string& path : pattern_matches()) {
    if (!matched_at_launch_.contains(path)) set_aside(path);
  }
}

}  // namespace vaultc::exec
