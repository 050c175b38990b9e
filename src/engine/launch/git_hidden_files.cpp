#include "engine/launch/git_hidden_files.hpp"

#include <map>

#include "base/format.hpp"
#include "base/text.hpp"
#include "host/git_index.hpp"
#include "host/git_sources.hpp"

namespace vaultc::engine {
namespace {

// Each costs two mounts.
constexpr std::size_t most_repositories_with_excludes = 32;
constexpr std::size_t excludes_size_limit = std::size_t{1} << 20;
constexpr std::size_t most_tracked_files_named = 3;

struct HiddenInRepository {
  std::string work_tree;
  host::GitLayout layout;
  std::vector<std::string> names;  // from the top of the work tree
};

bool is_protected_in_work_tree(const plan::Place& place) {
  const auto is_protection = [](const access::RuleRef& rule) { return !rule->is_written(); };
  return !place.can(access::Access::write) && !has_text(place.path + "/", "/.git/") &&
         std::ranges::any_of(place.rules, is_protection);
}

std::vector<HiddenInRepository> hidden_by_repository(const plan::Plan& plan, const host::Disk& disk,
                                                     bool with_protected = false) {
  std::map<std::string, std::vector<std::string>> by_work_tree;
  for (const plan::Place& place : plan.places) {
    const bool counts =
        !place.can(access::Access::read) || (with_protected && is_protected_in_work_tree(place));
    if (!counts || !is_within(parent_path(place.path), plan.workspace)) continue;
    if (const auto tree = host::find_work_tree(disk, std::string(parent_path(place.path))))
      by_work_tree[*tree].push_back(place.path.substr(child_path(*tree, "").size()));
  }
  std::vector<HiddenInRepository> found;
  for (auto& [tree, names] : by_work_tree) {
    const std::optional<host::GitLayout> layout = host::git_layout(disk, tree);
    if (layout && found.size() < most_repositories_with_excludes)
      found.push_back({.work_tree = tree, .layout = *layout, .names = std::move(names)});
  }
  return found;
}

// A line's end cannot be written in a pattern, so a wildcard stands for it.
std::string as_git_pattern(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    if (contains(std::string_view("\\*?[ "), letter)) pattern += '\\';
    pattern += letter == '\n' || letter == '\r' ? '?' : letter;
  }
  return pattern;
}

std::string users_excludes(const plan::Plan& plan, const compile::ProjectContext& context,
                           const HiddenInRepository& repository) {
  const host::GitCheckout checkout{
      .config_files = {child_path(repository.layout.common_folder, "config"),
                       child_path(repository.layout.git_folder, "config.worktree")},
      .work_tree = repository.work_tree};
  const host::GitUser user{
      .home = context.home, .working_folder = context.working_folder, .variable = context.variable};
  std::string excludes;
  for (const std::string& file : host::git_excludes_files(*context.disk, user, checkout)) {
    // The command can read our copy.
    const std::string path = host::resolve(*context.disk, file).path;
    if (is_within(path, "/proc") || !plan.place_of(path)->can(access::Access::read)) continue;
    excludes += context.disk->read_up_to(path, excludes_size_limit) + "\n";
  }
  return excludes;
}

}  // namespace

bool may_stage_everything(const judge::CommandVerdict& command) {
  const std::vector<std::string_view> words = split_words(command.text);
  const auto stages = [](std::string_view word) { return is_listed("add commit stash", word); };
  return contains(words, "git") && std::ranges::any_of(words, stages);
}

bool takes_every_new_file(const judge::CommandVerdict& command) {
  const auto means_all = [](std::string_view word) {
    return is_listed("-A --all . :/ -u --include-untracked", word);
  };
  return may_stage_everything(command) && std::ranges::any_of(split_words(command.text), means_all);
}

void make_git_ignore_hidden_files(const plan::Plan& plan, const compile::ProjectContext& context,
                                  bool with_protected, recipe::Wishes& wishes) {
  std::size_t number = 0;
  for (const HiddenInRepository& repository :
       hidden_by_repository(plan, *context.disk, with_protected)) {
    std::string excludes = users_excludes(plan, context, repository);
    for (const std::string& name : repository.names) excludes += "/" + as_git_pattern(name) + "\n";

    const std::string excludes_name = format_text("git-excludes-{}", ++number);
    const std::string config_name = format_text("git-config-{}", number);
    wishes.temporary_files.push_back({.path = excludes_name, .content = std::move(excludes)});
    wishes.temporary_files.push_back(
        {.path = config_name,
         .content = format_text("[core]\nexcludesFile = {}\n",
                                child_path(recipe::own_files_folder, excludes_name))});
    wishes.git_settings.emplace_back(
        format_text("includeIf.gitdir:{}.path", as_git_pattern(repository.layout.git_folder)),
        child_path(recipe::own_files_folder, config_name));
  }
}

std::vector<plan::FileNews> hidden_tracked_files(const plan::Plan& plan,
                                                 const compile::ProjectContext& context) {
  std::vector<plan::FileNews> news;
  for (const HiddenInRepository& repository : hidden_by_repository(plan, *context.disk)) {
    const std::vector<std::string> tracked = host::tracked_files(*context.disk, repository.layout);
    for (const std::string& name : repository.names) {
      const auto inside = std::ranges::lower_bound(tracked, name + "/");
      const bool is_tracked = std::ranges::binary_search(tracked, name) ||
                              (inside != tracked.end() && is_within(*inside, name));
      if (is_tracked && news.size() < most_tracked_files_named)
        news.push_back({.what = plan::FileNews::What::hidden_but_tracked,
                        .path = child_path(repository.work_tree, name)});
    }
  }
  return news;
}

}  // namespace vaultc::engine
