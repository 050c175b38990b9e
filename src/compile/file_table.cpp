// The kernel knows a file by where it really is, so the table does too. A restriction follows every
// link in its path. What opens something, a grant or a restriction's `unless`, follows none that
// lies in a writable folder, since an earlier command could have planted it there.

#include "compile/file_table.hpp"

#include <set>

#include "base/text.hpp"
#include "compile/git_protections.hpp"
#include "compile/written_entries.hpp"

namespace vaultc::compile {
namespace {

using access::Access;
using access::Decision;
using access::PathEntry;
using access::PathPattern;
using access::Standing;

class LinkFollower {
 public:
  LinkFollower(const ProjectContext& context, Resolver& resolver, FileTable& table)
      : context_(context), resolver_(resolver), table_(table) {}

  void add_all(std::vector<PathEntry> entries) {
    for (const PathEntry& entry : entries) {
      if (!entry.grants(Access::write)) continue;
      writable_.insert(entry.pattern.root);
      writable_.insert(resolver_.resolve(entry.pattern.root).path);
    }
    for (PathEntry& entry : entries) {
      add_real_exceptions(entry);
      if (entry.decision == Decision::allow) {
        add_grant(std::move(entry));
      } else {
        add_restriction(std::move(entry));
      }
    }
  }

 private:
  bool could_be_planted(std::string_view link) const {
    while (parent_path(link) != link) {
      link = parent_path(link);
      if (writable_.contains(link)) return true;
    }
    return false;
  }

  bool has_plantable_link(const host::Resolved& found) const {
    return std::ranges::any_of(found.links,
                               [&](const std::string& link) { return could_be_planted(link); });
  }

  void keep_links(const host::Resolved& found, const PathEntry& entry) {
    if (entry.standing == Standing::raise_only) return;
    for (const std::string& link : found.links) table_.files.keep_link(link);
  }

  void add_real_exceptions(PathEntry& entry) {
    const bool opens = entry.decision != Decision::allow;
    std::vector<PathPattern> real;
    for (const PathPattern& exception : entry.unless) {
      const host::Resolved& found = resolver_.resolve(exception.root);
      if (found.links.empty() || (opens && has_plantable_link(found))) continue;
      if (opens) keep_links(found, entry);
      real.push_back({.root = found.path, .globs = exception.globs});
    }
    std::ranges::move(real, std::back_inserter(entry.unless));
  }

  void add_grant(PathEntry entry) {
    const host::Resolved& found = resolver_.resolve(entry.pattern.root);
    if (has_plantable_link(found)) {
      entry.links = access::Links::replaceable;
    } else {
      keep_links(found, entry);
      entry.pattern.root = found.path;
    }
    table_.files.add(std::move(entry));
  }

  void add_restriction(PathEntry entry) {
    const host::Resolved& found = resolver_.resolve(entry.pattern.root);
    for (const std::string& link : found.links) {
      if (entry.restricts(Access::write) && could_be_planted(link))
        table_.protected_links.push_back(
            {.path = link, .link_target = context_.disk->link_target(link), .rule = entry.rule});
    }
    if (!found.links.empty()) {
      PathEntry as_written = entry;
      as_written.links =
          has_plantable_link(found) ? access::Links::replaceable : access::Links::fixed;
      table_.files.add(std::move(as_written));
      entry.pattern.root = found.path;
    }
    table_.files.add(std::move(entry));
  }

  const ProjectContext& context_;
  Resolver& resolver_;
  FileTable& table_;
  std::set<std::string, std::less<>> writable_;
};

// What is granted inside it is the host's, and has only the rights that it was given.
void grant_temporary_folder(access::Files& files, const ProjectContext& context) {
  PathEntry entry{.pattern = {context.temporary_folder},
                  .access = access::file_access,
                  .standing = Standing::base,
                  .rule = base_rule("write a private temporary folder", Decision::allow)};
  for (const PathEntry& other : files.entries()) {
    const bool opens = other.decision == Decision::allow && other.standing != Standing::raise_only;
    if (opens && is_within(other.pattern.root, context.temporary_folder, files.style()))
      entry.unless.push_back(other.pattern);
  }
  files.add(std::move(entry));
}

// Whether a restricting glob matches `link` itself, and so holds for what it leads to.
bool is_restricted_match(const access::Files& files, const std::string& link, Access access) {
  return std::ranges::any_of(files.covering(link), [&](const PathEntry* entry) {
    return entry->restricts(access) && entry->pattern.is_glob() &&
           !entry->pattern.covers(parent_path(link));
  });
}

}  // namespace

FileTable file_table(const policy::Policy& policy, const policy::Policy& base,
                     const ProjectContext& context, const LaunchTerms& launch, Resolver& resolver) {
  WrittenEntries written = written_entries(policy, base, context, launch);
  LinkFollower(context, resolver, written.table).add_all(std::move(written.entries));
  grant_temporary_folder(written.table.files, context);
  return std::move(written.table);
}

FileTable file_table(const policy::Policy& policy, const policy::Policy& base,
                     const ProjectContext& context, const LaunchTerms& launch) {
  Resolver resolver(context);
  return file_table(policy, base, context, launch, resolver);
}

access::Ruling judge_path(const access::Files& files, const ProjectContext& context,
                          const std::string& path, Access access) {
  if (files.style() == PathStyle::windows)
    return files.decide(normal_path(path, context.working_folder, files.style()), access);
  const std::string whole = is_absolute(path) ? path : child_path(context.working_folder, path);
  const host::Resolved found = host::resolve(*context.disk, whole, context.workspace);

  access::Ruling ruling = files.decide(found.path, access);
  const auto raise_to = [&](access::Ruling other) {
    if (other.decision > ruling.decision) ruling = std::move(other);
  };
  for (const std::string& link : found.links) {
    // Mounts take a hidden folder's links away with it. Those in `/dev` are the sandbox's own.
    const bool is_kept = files.kept_links().contains(link) || is_within(link, "/dev");
    if (!is_kept) raise_to(files.decide(parent_path(link), Access::read));
    if (is_restricted_match(files, link, access) &&
        is_within(found.path, host::resolve(*context.disk, link).path))
      raise_to(files.decide(link, access));
  }
  return ruling;
}

}  // namespace vaultc::compile
