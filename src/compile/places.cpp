#include "compile/places.hpp"

#include <map>
#include <set>

#include "base/text.hpp"
#include "host/globs.hpp"

namespace vaultc::compile {
namespace {

using access::Access;
using access::Decision;
using access::PathEntry;
using access::PathPattern;
using plan::Backing;
using plan::Place;

// How many files of each restricted folder are checked for hard links.
constexpr std::size_t hard_link_sample = 200;

class PlaceFinder {
 public:
  PlaceFinder(plan::Plan& plan, const Site& site)
      : plan_(plan),
        site_(site),
        disk_(*site.disk),
        is_foreign_(disk_.status(site.workspace).kind == FileKind::missing) {}

  void run() {
    if (plan_.platform != plan::Platform::windows) found_["/"] = {.path = "/"};
    for (const PathEntry& entry : plan_.files.entries()) {
      if (!entry.pattern.is_glob()) add_plain(entry.pattern.root, entry);
      for (const PathPattern& exception : entry.unless) {
        if (!exception.is_glob()) add_plain(exception.root, entry, true);
      }
    }
    add_glob_matches();
    add_hard_links();
    for (auto& [path, place] : found_) {
      place.allowed = plan_.files.allowed(path);
      plan_.places.push_back(std::move(place));
    }
  }

 private:
  void add(const std::string& path, FileKind kind, const access::RuleRef& rule,
           Backing backing = Backing::host) {
    Place& place = found_.try_emplace(path, Place{path, kind, backing}).first->second;
    if (place.rules.empty() || place.rules.back() != rule) place.rules.push_back(rule);
  }

  bool is_writable(std::string_view path) const {
    return plan_.files.decide(path, Access::write).decision == Decision::allow;
  }

  // Whether the command could make `path` on the host.
  bool could_appear(std::string_view path) const {
    const access::Ruling ruling = plan_.files.decide(parent_path(path), Access::write);
    return ruling.decision == Decision::allow && !is_writable(path);
  }

  void add_plain(const std::string& path, const PathEntry& entry, bool is_exception = false) {
    if (path == site_.temporary_folder && entry.standing == access::Standing::base &&
        path != site_.workspace) {
      return add(
          path, FileKind::folder, entry.rule,
          plan_.platform == plan::Platform::gnu_linux ? Backing::temporary : Backing::created);
    }
    if (is_foreign_) return add(path, FileKind::missing, entry.rule);
    const host::Resolved found =
        host::resolve(disk_, path, is_within(path, site_.workspace) ? site_.workspace : site_.home);
    if (!found.links.empty()) return;  // another entry has its real path
    if (found.kind != FileKind::missing) return add(path, found.kind, entry.rule);
    if (is_exception) return;
    if (entry.standing == access::Standing::protection && could_appear(path)) {
      const bool is_policy = is_listed("rules.star vault.toml .vault", base_name(path));
      const std::string dot_git = child_path(site_.workspace, ".git");
      const bool is_new_repository =
          is_within(path, dot_git) && disk_.status(dot_git).kind == FileKind::missing;
      if (is_new_repository && base_name(path) != "config") return;
      using Response = plan::Watch::Response;
      plan_.watches.push_back(
          {.path = is_new_repository ? dot_git : path,
           .response = is_policy || is_new_repository ? Response::report : Response::set_aside,
           .rule = entry.rule});
    }
    if (entry.standing == access::Standing::trusted && entry.grants(Access::write) &&
        should_create(path))
      add(path, FileKind::missing, entry.rule, Backing::created);
  }

  // Not what the command can make in the workspace itself, nor a protected name, which is a file's.
  bool should_create(const std::string& path) const {
    const auto protects_it = [&](const PathEntry* entry) {
      return entry->standing == access::Standing::protection && entry->pattern.root == path;
    };
    const bool can_make_it = is_writable(parent_path(path)) &&
                             (is_within(path, site_.workspace) ||
                              std::ranges::any_of(plan_.files.covering(path), protects_it));
    return is_writable(path) && !is_within(path, "/dev") && !can_make_it;
  }

  void add_glob_matches() {
    std::vector<host::Glob> globs;
    std::vector<PathEntry> owners;
    for (const PathEntry& entry : plan_.files.entries()) {
      const auto note = [&](const PathPattern& pattern) {
        if (!pattern.is_glob()) return;
        globs.push_back({pattern.root, pattern.globs});
        owners.push_back(entry);
      };
      note(entry.pattern);
      std::ranges::for_each(entry.unless, note);
      if (entry.pattern.is_glob() && entry.standing == access::Standing::protection &&
          !is_foreign_ && is_writable(entry.pattern.root) &&
          disk_.status(std::string(parent_path(entry.pattern.root))).kind != FileKind::missing) {
        plan_.watched_patterns.push_back({entry.pattern, entry.rule});
      }
    }
    host::expand_globs(
        disk_, globs, [&](std::size_t index, const std::string& path, FileKind kind) {
          const PathEntry& owner = owners[index];
          const bool is_restricted =
              owner.decision != Decision::allow && globs[index].components == owner.pattern.globs;
          if (kind == FileKind::link || kind == FileKind::missing) {
            // A link is followed; a folder that cannot be listed may hold a match, so it is closed.
            const host::Resolved target = host::resolve(disk_, path);
            if (is_restricted && target.kind != FileKind::missing)
              add_alias(target.path, target.kind, owner);
          } else {
            add(path, kind, owner.rule);
          }
        });
  }

  void add_alias(const std::string& path, FileKind kind, PathEntry entry) {
    add(path, kind, entry.rule);
    entry.pattern = {path};
    entry.unless.clear();
    plan_.files.add(std::move(entry));
  }

  using Identity = std::pair<std::uint64_t, std::uint64_t>;  // inode and device

  void note_if_linked(const std::string& path, std::multimap<Identity, PathEntry>& linked) const {
    const host::FileStatus status = disk_.status(path);
    if (status.kind != FileKind::file || status.names < 2) return;
    const access::AccessSet allowed = plan_.files.allowed(path);
    for (const PathEntry* entry : plan_.files.covering(path)) {
      if (entry->restricts(entry->restricts(Access::read) && !allowed.has(Access::read)
                               ? Access::read
                               : Access::write) &&
          !allowed.has(Access::write)) {
        linked.emplace(Identity{status.inode, status.device}, *entry);
      }
    }
  }

  // A mount guards a name, not a file, so other names in the workspace need guarding too.
  void add_hard_links() {
    std::multimap<Identity, PathEntry> linked;
    for (const auto& [path, place] : found_) {
      if (std::ranges::all_of(place.rules, [](const access::RuleRef& rule) {
            return rule->decision == Decision::allow;
          }))
        continue;
      if (place.kind == FileKind::file) note_if_linked(path, linked);
      if (place.kind != FileKind::folder) continue;
      std::size_t seen = 0;
      host::walk(disk_, path, [&](const std::string& folder, const host::FolderEntry& entry) {
        if (++seen <= hard_link_sample && entry.kind == FileKind::file)
          note_if_linked(child_path(folder, entry.name), linked);
        return seen < hard_link_sample;
      });
    }
    if (linked.empty() || !site_.workspace_is_writable) return;
    host::walk(
        disk_, site_.workspace, [&](const std::string& folder, const host::FolderEntry& entry) {
          for (auto at = linked.lower_bound({entry.inode, 0});
               at != linked.end() && at->first.first == entry.inode; ++at) {
            const std::string path = child_path(folder, entry.name);
            if (disk_.status(path).device == at->first.second && !at->second.pattern.covers(path))
              add_alias(path, entry.kind, at->second);
          }
          return true;
        });
  }

  plan::Plan& plan_;
  const Site& site_;
  const host::Disk& disk_;
  bool is_foreign_;
  std::map<std::string, Place> found_;
};

}  // namespace

void find_places(plan::Plan& plan, const Site& site) { PlaceFinder(plan, site).run(); }

}  // namespace vaultc::compile
