#include "compile/git_protections.hpp"

#include "base/git_names.hpp"
#include "base/text.hpp"
#include "host/git_sources.hpp"

#include "base/rough_words.hpp"
#include "compile/moved_paths.hpp"

namespace vaultc::compile {
namespace {

bool mentions_rebase(const std::vector<std::string>& words) {
  const auto is_git = [](std::string_view word) { return base_name(word) == "git"; };
  return std::ranges::any_of(words, is_git) && contains(words, "rebase");
}

// Git must replace the to-do list to go on with a rebase or give it up, so it is left open to Git,
// and to a script that runs `git rebase`. Such a script could as well start a rebase of its own.
bool may_drive_rebase(const ProjectContext& context, std::span<const std::string> command) {
  constexpr std::size_t script_size_limit = 1 << 16;
  if (!command.empty() && base_name(command.front()) == "git") return true;
  const auto is_such_a_script = [&](const std::string& word) {
    const std::string path = normal_path(word, context.working_folder);
    return base_name(parent_path(path)) != "rebase-merge" &&  // whose notes mention the command
           context.disk->status(path).kind == FileKind::file &&
           mentions_rebase(rough_words(context.disk->read_up_to(path, script_size_limit)));
  };
  const std::vector<std::string> words = rough_words(join(command, " "));
  return mentions_rebase(words) || std::ranges::any_of(words, is_such_a_script);
}

class GitSurvey {
 public:
  explicit GitSurvey(const ProjectContext& context) : context_(context), disk_(*context.disk) {}

  void add_repository(const Repository& repository) {
    const host::GitLayout& layout = repository.layout;
    add_checkout(layout.git_folder, layout.common_folder, context_.workspace);
    hook_folders_.push_back(child_path(layout.common_folder, "hooks"));
    if (layout.git_folder != layout.common_folder)
      add_checkout(layout.common_folder, layout.common_folder,
                   std::string(parent_path(layout.common_folder)));
    for (const std::string& folder : repository.inner.worktrees) {
      protect(child_path(folder, "commondir"), pointers_);
      if (folder != layout.git_folder) add_linked_work_tree(folder);
    }
    for (const std::string& folder : repository.inner.submodules) {
      if (const std::optional<std::string> tree = host::configured_work_tree(disk_, folder)) {
        add_checkout(folder, folder, *tree);
      } else if (base_name(parent_path(folder)) == "worktrees") {
        add_linked_work_tree(folder);
      } else {
        add_checkout(folder, folder, folder);  // Git runs a bare repository's hooks inside it
      }
      hook_folders_.push_back(child_path(folder, "hooks"));
    }
  }

  void protect_configured_files() {
    const host::GitSources sources = host::git_sources(disk_,
                                                       {.home = context_.home,
                                                        .working_folder = context_.working_folder,
                                                        .variable = context_.variable},
                                                       checkouts_);
    const access::RuleRef included = base_rule(
        "the files that Git's config includes are read-only", access::Decision::forbidden,
        "Git runs what its config names, outside any sandbox. Ask the user to change it.");
    for (const std::string& file : sources.config_files) {
      const host::Resolved found = host::resolve(disk_, file);
      if (found.kind != FileKind::folder && !is_too_wide_to_protect(context_, found.path))
        protect(file, included);
    }
    for (const std::string& folder : sources.hook_folders) protect_hook_folder(folder);
  }

  // A hook is often a link to a script in the work tree.
  void protect_linked_hooks() {
    const access::RuleRef linked =
        base_rule("the files that Git's hooks link to are read-only", access::Decision::forbidden,
                  "Git runs this as a hook, outside any sandbox. Ask the user to change it.");
    for (const std::string& folder : hook_folders_) {
      disk_.list(folder, [&](const host::FolderEntry& entry) {
        if (entry.kind != FileKind::link || !is_listed(git_hook_names, entry.name)) return;
        const host::Resolved target = host::resolve(disk_, child_path(folder, entry.name));
        if (target.kind == FileKind::file || target.kind == FileKind::missing)
          protect(target.path, linked);
      });
    }
  }

  void protect_rebases(std::span<const std::string> command) {
    const access::RuleRef rule =
        base_rule("a rebase's to-do list is read-only", access::Decision::forbidden,
                  "Git runs its `exec` lines. Run `git rebase` as a command of its own.");
    for (const std::string& folder : git_folders_) {
      const std::string list = child_path(folder, "rebase-merge/git-rebase-todo");
      if (disk_.status(list).kind != FileKind::missing && !may_drive_rebase(context_, command))
        protect(list, rule);
    }
  }

  std::vector<GitProtection> finish() && { return std::move(found_); }

 private:
  void protect(const std::string& path, const access::RuleRef& rule) {
    found_.push_back({.path = path, .rule = rule});
  }

  void add_checkout(const std::string& git_folder, const std::string& common_folder,
                    const std::string& work_tree) {
    git_folders_.push_back(git_folder);
    checkouts_.push_back({.config_files = {child_path(common_folder, "config"),
                                           child_path(git_folder, "config.worktree")},
                          .work_tree = work_tree});
    // A linked work tree's pointer stays free, or `git worktree remove` could not work.
    const bool is_pinned = work_tree == context_.workspace || git_folder == common_folder;
    const std::string pointer = child_path(work_tree, ".git");
    if (is_pinned && disk_.status(pointer).kind == FileKind::file) protect(pointer, pointers_);
  }

  void add_linked_work_tree(const std::string& git_folder) {
    const std::string pointer(trim(disk_.read_start(child_path(git_folder, "gitdir"))));
    add_checkout(git_folder, std::string(parent_path(parent_path(git_folder))),
                 std::string(parent_path(normal_path(pointer, git_folder))));
  }

  void protect_hook_folder(const std::string& folder) {
    const host::Resolved found = host::resolve(disk_, folder);
    if (found.kind == FileKind::device) return;  // `/dev/null` turns hooks off
    const auto is_work_tree = [&](const host::GitCheckout& checkout) {
      return checkout.work_tree == found.path;
    };
    if (is_too_wide_to_protect(context_, found.path) ||
        std::ranges::any_of(checkouts_, is_work_tree)) {
      for (const std::string_view name : split_words(git_hook_names))
        protect(child_path(folder, name), hooks_);
    } else {
      protect(folder, hooks_);
      hook_folders_.push_back(folder);
    }
  }

  const ProjectContext& context_;
  const host::Disk& disk_;
  access::RuleRef pointers_ = git_pointer_rule();
  access::RuleRef hooks_ =
      base_rule("the folder that core.hooksPath names is read-only", access::Decision::forbidden,
                "Git runs these hooks outside any sandbox. Ask the user to change them.");
  std::vector<host::GitCheckout> checkouts_;
  std::vector<std::string> git_folders_;
  std::vector<std::string> hook_folders_;
  std::vector<GitProtection> found_;
};

}  // namespace

access::RuleRef base_rule(std::string summary, access::Decision decision,
                          std::string justification) {
  return std::make_shared<access::RuleInfo>(
      access::RuleInfo{.summary = std::move(summary),
                       .justification = std::move(justification),
                       .decision = decision});
}

access::RuleRef git_pointer_rule() {
  return base_rule("Git's pointer files are read-only", access::Decision::forbidden,
                   "Git runs what the folder that this names holds.");
}

std::optional<Repository> find_repository(const ProjectContext& context) {
  const std::optional<host::GitLayout> layout = host::git_layout(*context.disk, context.workspace);
  if (!layout) return std::nullopt;
  return Repository{.layout = *layout,
                    .inner = host::inner_git_folders(*context.disk, layout->common_folder)};
}

std::vector<GitProtection> git_protections(const ProjectContext& context,
                                           const std::optional<Repository>& repository,
                                           std::span<const std::string> command) {
  if (context.platform == plan::Platform::windows) return {};
  GitSurvey survey(context);
  if (repository) survey.add_repository(*repository);
  survey.protect_configured_files();
  survey.protect_linked_hooks();
  survey.protect_rebases(command);
  return std::move(survey).finish();
}

}  // namespace vaultc::compile
