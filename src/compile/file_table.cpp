#include "compile/file_table.hpp"

#include "base/text.hpp"
#include "host/git.hpp"

namespace vaultc::compile {
namespace {

using access::Access;
using access::Decision;
using access::PathEntry;
using access::PathPattern;
using access::Standing;

std::string_view system_folders(plan::Platform platform) {
  if (platform == plan::Platform::windows)
    return "C:/Windows|C:/Program Files|C:/Program Files (x86)";
  if (platform == plan::Platform::macos)
    return "/System|/Library|/Applications|/usr|/bin|/sbin|/opt|/private/etc|/private/var/db|/"
           "private/var/select|/nix";
  return "/usr|/bin|/sbin|/lib|/lib32|/lib64|/etc|/opt|/nix|/sys|/proc|/run/current-system";
}

access::RuleRef base_rule(std::string summary, Decision decision, std::string justification = {}) {
  return std::make_shared<access::RuleInfo>(
      access::RuleInfo{.summary = std::move(summary),
                       .justification = std::move(justification),
                       .decision = decision});
}

class TableBuilder {
 public:
  TableBuilder(const Site& site, const Launch& launch)
      : site_(site),
        launch_(launch),
        style_(style_of(site.platform)),
        git_(host::git_layout(*site.disk, site.workspace)) {}

  FileTable build(const policy::Policy& policy, const policy::Policy& base) && {
    access::Join read_default;
    for (const policy::Defaults& call : policy.defaults) {
      if (call.read_only == true)
        table_.read_only_rule = describe(call, summary(policy::Defaults{.read_only = true}));
      if (call.read_outside != false) continue;
      table_.read_inside_rule = describe(call, summary(policy::Defaults{.read_outside = false}));
      read_default.add(Decision::forbidden, call.standing);
    }
    table_.files = access::Files(style_, read_default.as_fallback(Decision::allow));

    grant_workspace();
    protect_own_files(policy);
    if (git_) protect_git_files(*git_);
    for (const policy::Policy* source : {&base, &policy}) {
      for (const policy::PathRule& rule : source->paths) add_rule(rule, *source);
    }
    for (const PathEntry& entry : written_) {
      if (entry.grants(Access::write)) writable_.push_back(entry.pattern.root);
    }
    std::ranges::sort(writable_);
    for (const PathEntry& entry : written_) follow_links(entry);
    grant_temporary_folder();
    return std::move(table_);
  }

 private:
  void grant(const std::string& path, access::AccessSet access, const access::RuleRef& rule) {
    written_.push_back(
        {.pattern = {path}, .access = access, .standing = Standing::base, .rule = rule});
  }

  void grant_workspace() {
    const bool writes = site_.workspace_is_writable && !table_.read_only_rule;
    const access::AccessSet access = writes ? access::file_access : access::AccessSet{Access::read};
    const access::RuleRef rule = base_rule(
        writes ? "write the workspace and its Git folder" : "read the workspace", Decision::allow);
    if (site_.workspace_is_writable || !table_.read_inside_rule)
      grant(site_.workspace, access, rule);
    if (git_ && !is_within(git_->common_folder, site_.workspace))
      grant(git_->common_folder, access, rule);

    const access::RuleRef reading = base_rule(
        table_.read_inside_rule ? "read the system's folders" : "read everywhere", Decision::allow);
    if (table_.read_inside_rule) {
      for (const std::string_view folder : split(system_folders(site_.platform), '|'))
        grant(std::string(folder), {Access::read}, reading);
      return;
    }
    // The private temporary folder must not hide them.
    for (const std::string& folder : {site_.home, site_.working_folder}) {
      if (is_within(parent_path(folder), site_.temporary_folder) &&
          !is_within(folder, site_.workspace))
        grant(folder, {Access::read}, reading);
    }
  }

  void protect(const std::string& path, const access::RuleRef& rule) {
    written_.push_back({.pattern = {path},
                        .access = {Access::write},
                        .decision = Decision::forbidden,
                        .standing = Standing::protection,
                        .rule = rule});
  }

  void protect_own_files(const policy::Policy& policy) {
    const access::RuleRef own =
        base_rule("the policy's own files are read-only", Decision::forbidden,
                  "This is part of the policy. Ask the user to change it.");
    if (style_ == PathStyle::posix) {
      for (const auto& [path, source] : policy.files) protect(path, own);
      for (const std::string& path : site_.protected_files) protect(path, own);
    }
  }

  // What the base profile cannot name, because the repository says where it is.
  void protect_git_files(const host::GitLayout& git) {
    const std::optional<std::string> hooks =
        host::configured_hooks(*site_.disk, git, site_.workspace);
    if (hooks && is_within(parent_path(*hooks), site_.workspace))
      protect(*hooks,
              base_rule("the folder that core.hooksPath names is read-only", Decision::forbidden,
                        "Git runs these hooks outside any sandbox. Ask the user to change them."));
    const access::RuleRef pointers =
        base_rule("Git's pointer files are read-only", Decision::forbidden,
                  "Git runs what the folder that this names holds.");
    const std::string dot_git = child_path(site_.workspace, ".git");
    const FileKind kind = site_.disk->status(dot_git).kind;
    if (kind == FileKind::file) protect(dot_git, pointers);
    if (kind == FileKind::link)
      table_.protected_links.push_back(
          {.path = dot_git, .link_target = site_.disk->link_target(dot_git), .rule = pointers});
    for (const std::string& pointer : host::submodule_pointers(*site_.disk, git)) {
      if (site_.disk->status(pointer).kind == FileKind::file) protect(pointer, pointers);
    }
    const std::string worktrees = child_path(git.common_folder, "worktrees");
    site_.disk->list(worktrees, [&](const host::FolderEntry& entry) {
      protect(child_path(worktrees, entry.name) + "/commondir", pointers);
    });
  }

  // None for a variable that is not set. `.git/x` is in each of the Git folders, wherever they are.
  std::vector<PathPattern> patterns_of(std::string_view text) const {
    const std::size_t slash =
        std::min(text.find_first_of(style_ == PathStyle::windows ? "/\\" : "/"), text.size());
    const std::string_view first = text.substr(0, slash);
    const auto beneath = [&](const std::string& folder) {
      return PathPattern::parse("." + std::string(text.substr(slash)), folder, style_);
    };
    if (first == "~") return {beneath(site_.home)};
    if (first.starts_with('$')) {
      const std::optional<std::string> value =
          site_.variable ? site_.variable(first.substr(1)) : std::nullopt;
      return value ? std::vector{beneath(normal_path(*value, site_.workspace, style_))}
                   : std::vector<PathPattern>{};
    }
    if (first != ".git" || !git_) return {PathPattern::parse(text, site_.workspace, style_)};
    std::vector<PathPattern> patterns = {beneath(git_->common_folder)};
    if (git_->git_folder != git_->common_folder) patterns.push_back(beneath(git_->git_folder));
    return patterns;
  }

  void add_rule(const policy::PathRule& rule, const policy::Policy& source) {
    const std::optional<Standing> standing = standing_under(rule, rule.when, launch_.conditions);
    const bool is_base = rule.standing == Standing::base || rule.standing == Standing::protection;
    const bool is_foreign =
        is_base &&
        ((style_ == PathStyle::windows && rule.path.starts_with('/')) ||
         (site_.platform != plan::Platform::macos && rule.path.starts_with("~/Library")));
    if (!standing || is_foreign) return;
    PathEntry entry{.access = rule.access,
                    .decision = rule.decision,
                    .standing = *standing,
                    .rule = describe(rule, summary(rule, source))};
    if (entry.decision == Decision::prompt && launch_.approved_paths.contains(entry.rule->summary))
      entry.decision = Decision::allow;
    for (const std::string& text : rule.unless)
      std::ranges::move(patterns_of(text), std::back_inserter(entry.unless));
    for (PathPattern& pattern : patterns_of(rule.path)) {
      entry.pattern = std::move(pattern);
      written_.push_back(entry);
    }
  }

  host::Resolved resolve_root(const PathPattern& pattern) const {
    const std::string& real =
        is_within(pattern.root, site_.workspace) ? site_.workspace : site_.home;
    return style_ == PathStyle::windows ? host::Resolved{pattern.root}
                                        : host::resolve(*site_.disk, pattern.root, real);
  }

  // An earlier command could have made such a link, to widen a grant.
  bool could_be_planted(std::string_view link) const {
    while (parent_path(link) != link) {
      link = parent_path(link);
      if (std::binary_search(writable_.begin(), writable_.end(), link)) return true;
    }
    return false;
  }

  // Where a pattern that opens something really leads.
  PathPattern opened(const PathPattern& pattern) {
    host::Resolved found = resolve_root(pattern);
    if (std::ranges::any_of(found.links,
                            [&](const std::string& link) { return could_be_planted(link); }))
      return pattern;
    std::ranges::move(found.links, std::back_inserter(table_.granted_links));
    return {std::move(found.path), pattern.globs};
  }

  void follow_links(PathEntry entry) {
    const bool is_grant = entry.decision == Decision::allow;
    for (std::size_t at = 0, count = entry.unless.size(); at < count; ++at) {
      PathPattern real =
          is_grant ? PathPattern{resolve_root(entry.unless[at]).path, entry.unless[at].globs}
                   : opened(entry.unless[at]);
      if (real != entry.unless[at]) entry.unless.push_back(std::move(real));
    }
    if (is_grant) {
      entry.pattern = opened(entry.pattern);
      return table_.files.add(std::move(entry));
    }
    const host::Resolved found = resolve_root(entry.pattern);
    for (const std::string& link :
         entry.restricts(Access::write) ? found.links : std::vector<std::string>{}) {
      if (could_be_planted(link))
        table_.protected_links.push_back(
            {.path = link, .link_target = site_.disk->link_target(link), .rule = entry.rule});
    }
    if (found.path != entry.pattern.root) {
      table_.files.add(entry);
      entry.pattern.root = found.path;
    }
    table_.files.add(std::move(entry));
  }

  // What is granted inside it is the host's, and has only the rights that it was given.
  void grant_temporary_folder() {
    PathEntry entry{.pattern = {site_.temporary_folder},
                    .access = access::file_access,
                    .standing = Standing::base,
                    .rule = base_rule("write a private temporary folder", Decision::allow)};
    for (const PathEntry& other : table_.files.entries()) {
      const bool opens =
          other.decision == Decision::allow && other.standing != Standing::raise_only;
      if (opens && is_within(other.pattern.root, site_.temporary_folder, style_))
        entry.unless.push_back(other.pattern);
    }
    table_.files.add(std::move(entry));
  }

  const Site& site_;
  const Launch& launch_;
  PathStyle style_;
  std::optional<host::GitLayout> git_;
  std::vector<PathEntry> written_;     // before links are followed
  std::vector<std::string> writable_;  // sorted
  FileTable table_;
};

}  // namespace

FileTable file_table(const policy::Policy& policy, const policy::Policy& base, const Site& site,
                     const Launch& launch) {
  return TableBuilder(site, launch).build(policy, base);
}

access::Ruling judge_path(const access::Files& files, const Site& site, const std::string& path,
                          Access access) {
  const std::string written = normal_path(path, site.working_folder, files.style());
  if (files.style() == PathStyle::windows) return files.decide(written, access);
  const std::string real =
      host::resolve(*site.disk, is_absolute(path) ? path : child_path(site.working_folder, path),
                    site.workspace)
          .path;
  access::Ruling ruling = files.decide(real, access);
  if (real == written) return ruling;
  access::Ruling as_written = files.decide(written, access);
  return !as_written.rules.empty() && as_written.decision > ruling.decision ? as_written : ruling;
}

}  // namespace vaultc::compile
