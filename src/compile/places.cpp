// Mounts, Landlock and ACLs attach rights to files, not to patterns. So each path that a rule names
// and that exists becomes a place, as does each match of a glob, and each other name of a
// restricted file. A protected name that is missing can only be watched.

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
  PlaceFinder(plan::Plan& plan, const ProjectContext& context, Resolver& resolver)
      : plan_(plan),
        context_(context),
        resolver_(resolver),
        disk_(*context.disk),
        is_foreign_(disk_.status(context.workspace).kind == FileKind::missing) {}

  void run() {
    if (plan_.platform != plan::Platform::windows) found_["/"] = {.path = "/"};
    for (const PathEntry& entry : plan_.files.entries()) {
      if (!entry.pattern.is_glob()) add_named(entry);
      for (const PathPattern& exception : entry.unless) {
        if (!exception.is_glob()) add_if_present(exception.root, entry.rule);
      }
    }
    add_glob_matches();
    add_hard_links();
    for (auto& [path, place] : found_) {
      place.allowed = plan_.files.allowed(path);
      place.reads_as_empty = place.kind == FileKind::file && reads_as_empty(place);
      plan_.places.push_back(std::move(place));
    }
  }

 private:
  Place& add(const std::string& path, FileKind kind, const access::RuleRef& rule) {
    Place& place = found_.try_emplace(path, Place{.path = path, .kind = kind}).first->second;
    if (place.rules.empty() || place.rules.back() != rule) place.rules.push_back(rule);
    return place;
  }

  bool is_writable(std::string_view path) const {
    return plan_.files.decide(path, Access::write).decision == Decision::allow;
  }

  // Only where nothing but the base profile's own protection hides it.
  bool reads_as_empty(const Place& place) const {
    if (place.can(Access::read)) return false;
    const auto wants_refusal = [](const PathEntry* entry) {
      return entry->restricts(Access::read) && !entry->reads_as_empty;
    };
    const auto covering = plan_.files.covering(place.path);
    return std::ranges::any_of(covering, &PathEntry::reads_as_empty) &&
           std::ranges::none_of(covering, wants_refusal) &&
           plan_.files.allowed(parent_path(place.path)).has(Access::read);
  }

  // Whether the command could make the protected `path` on the host.
  bool could_appear(std::string_view path) {
    const auto [folder, is_new] = writable_folders_.try_emplace(std::string(parent_path(path)));
    if (is_new) folder->second = is_writable(folder->first);
    return folder->second && !is_writable(path) && !is_private(plan_, path);
  }

  // False if it is missing. Where it holds a link, another pattern has its real path.
  bool add_if_present(const std::string& path, const access::RuleRef& rule) {
    if (is_foreign_) {
      add(path, FileKind::missing, rule);
      return true;
    }
    const host::Resolved& found = resolver_.resolve(path);
    if (!found.links.empty()) return true;
    if (found.kind != FileKind::missing) add(path, found.kind, rule);
    return found.kind != FileKind::missing;
  }

  void add_named(const PathEntry& entry) {
    const std::string& path = entry.pattern.root;
    const bool is_linux = plan_.platform == plan::Platform::gnu_linux;
    if (path == context_.temporary_folder && entry.standing == access::Standing::base &&
        path != context_.workspace) {
      Place& place = add(path, FileKind::folder, entry.rule);
      place.kind = FileKind::folder;
      place.backing = is_linux ? Backing::temporary : Backing::created;
      return;
    }
    if (add_if_present(path, entry.rule)) return;
    if (entry.standing == access::Standing::protection) {
      if (could_appear(path)) watch(path, entry.rule);
    } else if (entry.decision != Decision::allow && is_private(plan_, path)) {
      add(path, FileKind::missing, entry.rule).backing = Backing::temporary;
    } else if (access::is_written(entry.standing) &&
               entry.standing != access::Standing::raise_only && entry.grants(Access::write) &&
               should_create(path)) {
      add(path, FileKind::missing, entry.rule).backing = Backing::created;
    }
  }

  // A new policy or repository is the command's to make, so those are only reported.
  void watch(const std::string& path, const access::RuleRef& rule) {
    using Response = plan::Watch::Response;
    const std::string dot_git = child_path(context_.workspace, ".git");
    if (is_within(path, dot_git) && resolver_.resolve(dot_git).kind == FileKind::missing) {
      if (base_name(path) == "config")
        plan_.watches.push_back({.path = dot_git, .response = Response::report, .rule = rule});
      return;
    }
    const bool is_policy = is_listed("rules.star vault.toml .vault", base_name(path));
    plan_.watches.push_back({.path = path,
                             .response = is_policy ? Response::report : Response::set_aside,
                             .rule = rule});
  }

  bool lies_beneath_a_file(std::string path) const {
    while (resolver_.resolve(path).kind == FileKind::missing && parent_path(path) != path)
      path.resize(parent_path(path).size());
    return resolver_.resolve(path).kind != FileKind::folder;
  }

  // Not what the command can make in the workspace itself, nor a protected name, which is a file's.
  bool should_create(const std::string& path) const {
    const auto protects_it = [&](const PathEntry* entry) {
      return entry->standing == access::Standing::protection && entry->pattern.root == path;
    };
    const bool can_make_it = is_writable(parent_path(path)) &&
                             (is_within(path, context_.workspace) ||
                              std::ranges::any_of(plan_.files.covering(path), protects_it));
    return is_writable(path) && !is_within(path, "/dev") && !is_within(path, "/proc") &&
           !can_make_it && !lies_beneath_a_file(path);
  }

  struct GlobOwner {
    std::size_t entry = 0;  // an index, since the entries grow meanwhile
    bool is_exception = false;
  };

  void add_glob_matches() {
    std::vector<host::Glob> globs;
    std::vector<GlobOwner> owners;
    const auto note = [&](const PathPattern& pattern, GlobOwner owner) {
      if (!pattern.is_glob() || !resolver_.resolve(pattern.root).links.empty()) return;
      globs.push_back({.root = pattern.root, .components = pattern.globs});
      owners.push_back(owner);
    };
    for (std::size_t index = 0; index < plan_.files.entries().size(); ++index) {
      const PathEntry& entry = plan_.files.entries()[index];
      if (entry.is_for_later_submodules) continue;
      note(entry.pattern, {.entry = index});
      for (const PathPattern& exception : entry.unless)
        note(exception, {.entry = index, .is_exception = true});
      if (should_watch_glob(entry))
        plan_.watched_patterns.push_back({.pattern = entry.pattern, .rule = entry.rule});
    }
    host::expand_globs(disk_, globs,
                       [&](std::size_t index, const std::string& path, FileKind kind) {
                         add_match(owners[index], path, kind);
                       });
  }

  bool should_watch_glob(const PathEntry& entry) const {
    if (!entry.pattern.is_glob() || entry.standing != access::Standing::protection || is_foreign_)
      return false;
    const std::string holder(parent_path(entry.pattern.root));
    return is_writable(entry.pattern.root) && resolver_.resolve(holder).kind != FileKind::missing;
  }

  void add_match(GlobOwner owner, const std::string& path, FileKind kind) {
    const PathEntry& entry = plan_.files.entries()[owner.entry];
    if (kind != FileKind::link && kind != FileKind::missing) {
      add(path, kind, entry.rule);
      return;
    }
    // A link is followed. A folder that cannot be listed may hold a match, so it is closed.
    if (entry.decision == Decision::allow || owner.is_exception) return;
    if (kind == FileKind::link && !contains(plan_.files.covering(path), &entry)) return;
    const host::Resolved target = host::resolve(disk_, path);
    if (target.kind != FileKind::missing) add_alias(target.path, target.kind, entry);
  }

  void add_alias(const std::string& path, FileKind kind, const PathEntry& entry) {
    add(path, kind, entry.rule);
    plan_.files.add({.pattern = {path},
                     .access = entry.access,
                     .decision = entry.decision,
                     .standing = entry.standing,
                     .rule = entry.rule});
  }

  using Identity = std::pair<std::uint64_t, std::uint64_t>;  // inode and device

  void note_if_linked(const std::string& path, std::multimap<Identity, PathEntry>& linked) const {
    const host::FileStatus status = disk_.status(path);
    if (status.kind != FileKind::file || status.names < 2) return;
    const access::AccessSet allowed = plan_.files.allowed(path);
    if (allowed.has(Access::write)) return;
    for (const PathEntry* entry : plan_.files.covering(path)) {
      if (entry->restricts(Access::write))
        linked.emplace(Identity{status.inode, status.device}, *entry);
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
        // vaultc's logs, layers and sockets hold nothing of the user's, and are many.
        const bool is_our_own = folder.ends_with("/state/vault") &&
                                is_listed("hooks logs scratch sessions", entry.name);
        return seen < hard_link_sample && !is_our_own;
      });
    }
    if (linked.empty() || !context_.workspace_is_writable) return;
    host::walk(
        disk_, context_.workspace, [&](const std::string& folder, const host::FolderEntry& entry) {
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
  const ProjectContext& context_;
  Resolver& resolver_;
  const host::Disk& disk_;
  bool is_foreign_;
  std::map<std::string, Place> found_;
  std::map<std::string, bool> writable_folders_;  // most protected names share a few
};

}  // namespace

void find_places(plan::Plan& plan, const ProjectContext& context, Resolver& resolver) {
  PlaceFinder(plan, context, resolver).run();
}

}  // namespace vaultc::compile
