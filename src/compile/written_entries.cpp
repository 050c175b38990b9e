#include "compile/written_entries.hpp"

#include "base/git_names.hpp"
#include "base/text.hpp"
#include "compile/git_protections.hpp"
#include "compile/moved_paths.hpp"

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

// Yarn, Go, Poetry, gh and Hugging Face's library stop if they cannot open these.
constexpr std::string_view files_read_as_empty =
    "~/.npmrc ~/.netrc ~/.config/pypoetry/auth.toml ~/.cache/huggingface/token "
    "~/.config/gh/hosts.yml";

constexpr std::string_view submodule_glob_start = ".git/modules/**/";

class EntryWriter {
 public:
  EntryWriter(const ProjectContext& context, const LaunchTerms& launch)
      : context_(context),
        launch_(launch),
        style_(style_of(context.platform)),
        git_(find_repository(context)),
        moved_(context) {}

  WrittenEntries write(const policy::Policy& policy, const policy::Policy& base) && {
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
    protect_git_files();
    for (const policy::Policy* source : {&base, &policy}) {
      for (const policy::PathRule& rule : source->paths) add_rule(rule, *source);
    }
    std::erase_if(written_, [&](const PathEntry& entry) { return is_left_out(entry); });
    return {.table = std::move(table_), .entries = std::move(written_)};
  }

 private:
  bool is_left_out(const PathEntry& entry) const {
    if (entry.standing != Standing::protection || entry.restricts(Access::read)) return false;
    return std::ranges::any_of(launch_.replaceable_files, [&](const std::string& path) {
      return is_within(entry.pattern.root, path);
    });
  }

  void grant(const std::string& path, access::AccessSet access, const access::RuleRef& rule) {
    written_.push_back(
        {.pattern = {path}, .access = access, .standing = Standing::base, .rule = rule});
  }

  void grant_workspace() {
    const bool writes = context_.workspace_is_writable && !table_.read_only_rule;
    const access::AccessSet access = writes ? access::file_access : access::AccessSet{Access::read};
    const access::RuleRef rule = base_rule(
        writes ? "write the workspace and its Git folder" : "read the workspace", Decision::allow);
    if (context_.workspace_is_writable || !table_.read_inside_rule)
      grant(context_.workspace, access, rule);
    if (git_ && !is_within(git_->layout.common_folder, context_.workspace))
      grant(git_->layout.common_folder, access, rule);

    const access::RuleRef reading = base_rule(
        table_.read_inside_rule ? "read the system's folders" : "read everywhere", Decision::allow);
    if (table_.read_inside_rule) {
      for (const std::string_view folder : split(system_folders(context_.platform), '|'))
        grant(std::string(folder), {Access::read}, reading);
      return;
    }
    // The private temporary folder must not hide them.
    for (const std::string& folder : {context_.home, context_.working_folder}) {
      if (is_within(parent_path(folder), context_.temporary_folder) &&
          !is_within(folder, context_.workspace))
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
                  std::string(policy::own_files_justification));
    if (style_ == PathStyle::posix) {
      for (const auto& [path, source] : policy.files) protect(path, own);
      for (const std::string& path : context_.protected_files) protect(path, own);
    }
  }

  void protect_git_files() {
    for (const GitProtection& protection : git_protections(context_, git_, launch_.command))
      protect(protection.path, protection.rule);
    if (!git_) return;
    table_.git_folder = git_->layout.common_folder;
    const std::string dot_git = child_path(context_.workspace, ".git");
    if (dot_git != table_.git_folder && context_.disk->status(dot_git).kind == FileKind::link)
      table_.protected_links.push_back({.path = dot_git,
                                        .link_target = context_.disk->link_target(dot_git),
                                        .rule = git_pointer_rule()});
  }

  // None for a variable that is not set. `.git/x` is in each of the Git folders, wherever they are.
  std::vector<PathPattern> patterns_of(std::string_view text) const {
    const std::size_t slash =
        std::min(text.find_first_of(style_ == PathStyle::windows ? "/\\" : "/"), text.size());
    const std::string_view first = text.substr(0, slash);
    const auto beneath = [&](const std::string& folder) {
      return PathPattern::parse("." + std::string(text.substr(slash)), folder, style_);
    };
    if (first == "~") return {beneath(context_.home)};
    if (first.starts_with('$')) {
      const std::optional<std::string> value =
          context_.variable ? context_.variable(first.substr(1)) : std::nullopt;
      return value ? std::vector{beneath(normal_path(*value, context_.workspace, style_))}
                   : std::vector<PathPattern>{};
    }
    if (first != ".git" || !git_) return {PathPattern::parse(text, context_.workspace, style_)};
    std::vector<PathPattern> patterns = {beneath(git_->layout.common_folder)};
    if (git_->layout.git_folder != git_->layout.common_folder)
      patterns.push_back(beneath(git_->layout.git_folder));
    return patterns;
  }

  // Whether a rule of the base profile is about another system.
  bool is_foreign(const policy::PathRule& rule) const {
    if (access::is_written(rule.standing)) return false;
    if (rule.path.starts_with("~/Library")) return context_.platform != plan::Platform::macos;
    return style_ == PathStyle::windows && rule.path.starts_with('/');
  }

  // A user's own rule means the path that it names.
  std::vector<std::string> other_places_of(const policy::PathRule& rule) const {
    if (rule.standing == Standing::protection) return moved_.other_places(rule.path);
    const bool is_standard_grant = access::is_written(rule.standing) &&
                                   rule.decision == Decision::allow &&
                                   rule.call.source->is_embedded();
    return is_standard_grant ? moved_.other_places_to_grant(rule.path) : std::vector<std::string>{};
  }

  void add_rule(const policy::PathRule& rule, const policy::Policy& source) {
    const std::optional<Standing> standing = standing_under(rule, rule.when, launch_.conditions);
    if (!standing || is_foreign(rule)) return;
    const bool is_protection = *standing == Standing::protection;
    std::vector<PathPattern> patterns = patterns_of(rule.path);
    for (std::string& place : other_places_of(rule)) {
      PathPattern moved{.root = std::move(place)};
      if (!contains(patterns, moved)) patterns.push_back(std::move(moved));
    }
    if (patterns.empty()) return;

    PathEntry entry{.access = rule.access,
                    .decision = rule.decision,
                    .standing = *standing,
                    .rule = describe(rule, summary(rule, source))};
    if (entry.decision == Decision::prompt && launch_.approved_paths.contains(entry.rule->summary))
      entry.decision = Decision::allow;
    entry.is_scratch = rule.is_scratch;
    if (rule.is_scratch) entry.access = {Access::read};
    entry.reads_as_empty = is_protection && is_listed(files_read_as_empty, rule.path);
    for (const std::string& text : rule.unless) {
      std::ranges::move(patterns_of(text), std::back_inserter(entry.unless));
      if (!is_protection) continue;
      for (std::string& place : moved_.other_places_to_grant(text))
        entry.unless.push_back({.root = std::move(place)});
    }
    if (is_protection && rule.path.starts_with(submodule_glob_start)) {
      entry.is_for_later_submodules = true;
      if (git_) single_out_submodules(*git_, patterns, entry);
    }
    for (PathPattern& pattern : patterns) {
      written_.push_back(entry);
      written_.back().pattern = std::move(pattern);
    }
  }

  // Gives each real match of `globs` an entry of its own, and takes their namesakes out of `entry`.
  void single_out_submodules(const Repository& git, const std::vector<PathPattern>& globs,
                             PathEntry& entry) {
    const std::string& name = globs.front().globs.back();
    for (const std::string& path : git.inner.control_files) {
      // A folder that cannot be listed may hold hooks.
      const bool is_closed_folder = !is_listed(git_control_names, base_name(path));
      if (base_name(path) != name && !(is_closed_folder && name == "hooks")) continue;
      protect(path, entry.rule);
      for (const PathPattern& glob : globs) {
        if (is_within(path, glob.root)) written_.back().named_as = glob;
      }
    }
    for (const std::string& path : git.inner.namesakes) {
      if (base_name(path) == name) entry.unless.push_back({.root = path});
    }
  }

  const ProjectContext& context_;
  const LaunchTerms& launch_;
  PathStyle style_;
  std::optional<Repository> git_;
  MovedPaths moved_;
  std::vector<PathEntry> written_;
  FileTable table_;
};

}  // namespace

WrittenEntries written_entries(const policy::Policy& policy, const policy::Policy& base,
                               const ProjectContext& context, const LaunchTerms& launch) {
  return EntryWriter(context, launch).write(policy, base);
}

}  // namespace vaultc::compile
