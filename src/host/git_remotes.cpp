#include "host/git_remotes.hpp"

#include "base/text.hpp"
#include "host/git.hpp"

namespace vaultc::host {

GitRemotes::GitRemotes(const Disk& disk, const std::string& home, const std::string& folder) {
  std::vector<std::string> files = {"/etc/gitconfig", child_path(home, ".config/git/config"),
                                    child_path(home, ".gitconfig")};
  const std::optional<std::string> work_tree = find_work_tree(disk, folder);
  if (const auto layout = work_tree ? git_layout(disk, *work_tree) : std::nullopt) {
    files.push_back(child_path(layout->common_folder, "config"));
    constexpr std::string_view on_branch = "ref: refs/heads/";
    const std::string head = disk.read_start(child_path(layout->git_folder, "HEAD"));
    if (head.starts_with(on_branch))
      branch_ = trim(std::string_view(head).substr(on_branch.size()));
  }
  for (const std::string& file : files)
    std::ranges::move(read_git_config(disk, file).settings, std::back_inserter(settings_));
}

std::vector<std::string> GitRemotes::values_of(const std::string& name) const {
  std::vector<std::string> values;
  for (const GitSetting& setting : settings_) {
    if (setting.value && setting.name() == name) values.push_back(*setting.value);
  }
  return values;
}

std::vector<std::string> GitRemotes::names() const {
  constexpr std::size_t most_names = 64;
  std::vector<std::string> names;
  for (const GitSetting& setting : settings_) {
    if (setting.section == "remote" && setting.key == "url" && setting.subsection &&
        names.size() < most_names)
      names.push_back(*setting.subsection);
  }
  return names;
}

std::string GitRemotes::default_name(GitDirection direction) const {
  std::vector<std::string> settings = {"branch." + branch_ + ".remote"};
  if (direction == GitDirection::push)
    settings.insert(settings.begin(), {"branch." + branch_ + ".pushremote", "remote.pushdefault"});
  for (const std::string& setting : settings) {
    if (const std::vector<std::string> values = values_of(setting); !values.empty())
      return values.back();
  }
  const std::vector<std::string> all = names();
  return all.size() == 1 ? all[0] : "origin";
}

std::optional<std::string> GitRemotes::rewritten(const std::string& url,
                                                 std::string_view key) const {
  std::optional<std::string> best;
  std::size_t longest = 0;
  for (const GitSetting& setting : settings_) {
    if (setting.section != "url" || setting.key != key || !setting.subsection || !setting.value)
      continue;
    if (!url.starts_with(*setting.value) || (best && setting.value->size() <= longest)) continue;
    longest = setting.value->size();
    best = *setting.subsection + url.substr(longest);
  }
  return best;
}

std::vector<std::string> GitRemotes::urls(const std::string& name, GitDirection direction) const {
  const bool pushes = direction == GitDirection::push;
  std::vector<std::string> urls = values_of("remote." + name + ".pushurl");
  const bool has_push_urls = pushes && !urls.empty();
  if (!has_push_urls) urls = values_of("remote." + name + ".url");
  if (urls.empty()) urls = {name};
  if (!pushes) urls.resize(1);
  for (std::string& url : urls) {
    const std::optional<std::string> for_pushing =
        pushes && !has_push_urls ? rewritten(url, "pushinsteadof") : std::nullopt;
    url = for_pushing ? *for_pushing : rewritten(url, "insteadof").value_or(url);
  }
  return urls;
}

std::vector<std::string> GitRemotes::submodule_urls() const {
  std::vector<std::string> urls;
  for (const GitSetting& setting : settings_) {
    if (setting.section == "submodule" && setting.key == "url" && setting.value)
      urls.push_back(rewritten(*setting.value, "insteadof").value_or(*setting.value));
  }
  return urls;
}

}  // namespace vaultc::host
