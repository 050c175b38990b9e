#include "engine/init/needed_tools.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/advice/advice.hpp"
#include "engine/agent/shown_hosts.hpp"
#include "host/git.hpp"
#include "host/git_folders.hpp"
#include "host/git_remotes.hpp"
#include "host/git_sources.hpp"

namespace vaultc::engine {
namespace {

bool has_one_of(const compile::ProjectContext& context, std::string_view names) {
  return std::ranges::any_of(split_words(names), [&](std::string_view name) {
    return context.disk->status(child_path(context.workspace, name)).kind != FileKind::missing;
  });
}

bool mentions_one_of(const compile::ProjectContext& context, std::string_view files,
                     std::string_view signs) {
  constexpr std::size_t size_limit = 1 << 20;
  return std::ranges::any_of(split_words(files), [&](std::string_view name) {
    const std::string path = child_path(context.workspace, name);
    if (context.disk->status(path).kind != FileKind::file) return false;
    const std::string text = context.disk->read_up_to(path, size_limit);
    return std::ranges::any_of(split_words(signs),
                               [&](std::string_view sign) { return has_text(text, sign); });
  });
}

bool signs_commits(const compile::ProjectContext& context,
                   const std::optional<host::GitLayout>& layout) {
  const std::string settings =
      context.variable("XDG_CONFIG_HOME").value_or(child_path(context.home, ".config"));
  host::GitCheckout checkout{.work_tree = context.workspace};
  if (layout) checkout.config_files = {child_path(layout->common_folder, "config")};
  const host::GitSources sources = host::git_sources(*context.disk,
                                                     {.home = context.home,
                                                      .working_folder = context.working_folder,
                                                      .variable = context.variable},
                                                     {checkout});
  std::vector<std::string> files = checkout.config_files;
  files.insert(files.end(), sources.config_files.begin(), sources.config_files.end());
  files.push_back(child_path(context.home, ".gitconfig"));
  files.push_back(child_path(settings, "git/config"));

  const auto turns_it_on = [](const host::GitSetting& setting) {
    return is_listed("commit.gpgsign tag.gpgsign", setting.name()) &&
           is_listed("true yes on 1", ascii_lower(setting.value.value_or("true")));
  };
  return std::ranges::any_of(files, [&](const std::string& file) {
    return std::ranges::any_of(host::read_git_config(*context.disk, file).settings, turns_it_on);
  });
}

// Where a linked work tree lies outside the workspace: the folder to grant for it.
std::optional<std::string> folder_of_work_trees(const compile::ProjectContext& context,
                                                const host::GitLayout& layout) {
  const PathKinds kinds({.workspace = context.workspace, .home = context.home}, {});
  for (const std::string& folder :
       host::inner_git_folders(*context.disk, layout.common_folder).worktrees) {
    const std::string pointer(trim(context.disk->read_start(child_path(folder, "gitdir"))));
    const std::string tree(parent_path(normal_path(pointer, folder)));
    if (is_within(tree, context.workspace) || kinds.is_the_systems(tree) || kinds.is_wide(tree))
      continue;
    const std::string lasting = kinds.lasting_folder(tree);
    return is_within(lasting, context.home)
               ? "~" + literal_pattern(lasting.substr(context.home.size()))
               : literal_pattern(lasting);
  }
  return std::nullopt;
}

std::string in_force(std::string_view why, std::string_view function) {
  return format_text("\n# {}\n{}\n", why,
                     replace_all(library_call("tools", function), "; ", "\n\n"));
}

std::string on_offer(std::string_view why, std::string_view call) {
  return format_text("\n# {}\n# {}\n", why, call);
}

// The host comes into force. A login is only offered.
std::string rules_for_git_remote(const compile::ProjectContext& context) {
  const host::GitRemotes remotes(*context.disk, context.home, context.workspace);
  const std::vector<std::string> urls =
      remotes.urls(remotes.default_name(host::GitDirection::fetch), host::GitDirection::fetch);
  const auto remote = urls.empty() ? std::nullopt : endpoint_of_git_url(urls[0]);
  if (!remote || !access::normal_host(remote->host) || access::is_localhost(remote->host))
    return {};
  const std::string place =
      format_text("{}, port = {}", starlark_quote(remote->host), remote->port);
  if (!has_text(urls[0], "://") || urls[0].starts_with("ssh://"))
    return on_offer("With this, Git may reach your remote, and log in with your SSH agent:",
                    library_call("git", "git_over_ssh", place));
  std::string rules = format_text(R"(
# Git may fetch from and push to the host of your remote.
network_rule({}, when = ["git", ["fetch", "pull", "push"]])
)",
                                  place);
  if (urls[0].starts_with("https://"))
    rules += on_offer("With this, it logs in there with a token that it cannot see:",
                      library_call("git", "git_over_https", place + R"(, from_env = "GIT_TOKEN")"));
  return rules;
}

}  // namespace

std::string rules_for_needed_tools(const compile::ProjectContext& context) {
  const std::optional<host::GitLayout> layout = host::git_layout(*context.disk, context.workspace);
  std::string rules = layout ? rules_for_git_remote(context) : "";
  if (has_one_of(context,
                 ".gdbinit .lldbinit CMakeLists.txt CMakePresets.json meson.build configure.ac "
                 "Cargo.toml go.mod") ||
      mentions_one_of(context, "Makefile", "(CC) (CXX) CFLAGS CXXFLAGS gcc g++ clang -fsanitize"))
    rules +=
        in_force("Debuggers and sanitizers may trace their own command's processes.", "debugging");
  if (mentions_one_of(context, "package.json pyproject.toml requirements.txt requirements-dev.txt",
                      "playwright puppeteer selenium karma-chrome chromedriver"))
    rules += in_force("Headless Chromium, with a profile that is thrown away.", "browser");
  if (signs_commits(context, layout))
    rules += on_offer("You sign commits. With this, Git and its hooks may use your agent's keys:",
                      library_call("tools", "git_signing"));
  if (has_one_of(context, ".husky .pre-commit-config.yaml") ||
      mentions_one_of(context, "package.json", "\"husky\""))
    rules += on_offer("With this, commands may install Git hooks, which run outside the sandbox:",
                      library_call("tools", "git_hooks_install"));
  if (const auto folder = layout ? folder_of_work_trees(context, *layout) : std::nullopt)
    rules += on_offer("With this, commands may write your other work trees:",
                      library_call("tools", "worktrees", starlark_quote(*folder)));
  return rules;
}

}  // namespace vaultc::engine
