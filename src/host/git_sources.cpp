#include "host/git_sources.hpp"

#include <map>

#include "base/text.hpp"
#include "host/git.hpp"

namespace vaultc::host {
namespace {

constexpr int include_depth_limit = 10;  // Git's own

class SourceFinder {
 public:
  SourceFinder(const Disk& disk, const GitUser& user) : disk_(disk), user_(user) {}

  GitSources find(const std::vector<GitCheckout>& checkouts) && {
    Reading shared;
    read_shared_levels(shared);
    for (const std::string& folder : shared.hook_folders) {
      if (is_absolute(folder)) add_hook_folder(folder, "/");
    }
    for (const GitCheckout& checkout : checkouts) {
      Reading own{.hook_folders = shared.hook_folders};
      for (const std::string& file : checkout.config_files) read(file, 0, own);
      for (const std::string& folder : own.hook_folders)
        add_hook_folder(folder, checkout.work_tree);
    }
    return std::move(sources_);
  }

  std::vector<std::string> find_excludes(const GitCheckout& checkout) && {
    const std::string folder = variable("XDG_CONFIG_HOME").value_or("");
    Reading reading{
        .excludes_files = {(folder.empty() ? user_.home + "/.config" : folder) + "/git/ignore"}};
    read_shared_levels(reading);
    for (const std::string& file : checkout.config_files) read(file, 0, reading);
    for (std::string& file : reading.excludes_files) file = absolute(file, checkout.work_tree);
    return std::move(reading.excludes_files);
  }

 private:
  struct Reading {
    std::set<std::string> hook_folders;  // a relative one is in each work tree
    std::map<std::string, int> depths;   // the least at which each file was read
    std::vector<std::string> excludes_files;
  };

  std::optional<std::string> variable(const std::string& name) const {
    return user_.variable ? user_.variable(name) : std::nullopt;
  }

  // `..` leaves the folder that a link leads to, not the one that holds the link.
  std::string absolute(const std::string& path, const std::string& from) const {
    const std::string whole = is_absolute(path) ? path : child_path(from, path);
    const std::size_t last_step_up = (whole + "/").rfind("/../");
    if (last_step_up == std::string::npos) return normal_path(whole, "/");
    const std::size_t end = last_step_up + std::string_view("/..").size();
    return normal_path("." + whole.substr(end), resolve(disk_, whole.substr(0, end)).path);
  }

  // Another user's home is taken to lie beside this one.
  std::string expanded(const std::string& path) const {
    constexpr std::string_view prefix = "%(prefix)/";
    if (path.starts_with(prefix)) return child_path("/usr", path.substr(prefix.size()));
    if (is_within(path, "~")) return user_.home + path.substr(1);
    return path.starts_with('~') ? child_path(parent_path(user_.home), path.substr(1)) : path;
  }

  void add_hook_folder(const std::string& folder, const std::string& work_tree) {
    sources_.hook_folders.insert(absolute(folder, work_tree));
  }

  void read_shared_levels(Reading& reading) {
    for (const char* file :
         {"/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"})
      read(file, 0, reading);
    read(child_path(user_.home, ".gitconfig"), 0, reading);
    read(child_path(user_.home, ".config/git/config"), 0, reading);
    if (const std::optional<std::string> folder = variable("XDG_CONFIG_HOME"))
      read(absolute(*folder + "/git/config", user_.working_folder), 0, reading);
    for (const char* name : {"GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"}) {
      if (const std::optional<std::string> file = variable(name))
        include(absolute(*file, user_.working_folder), 0, reading);
    }
    const int count = parse_number<int>(variable("GIT_CONFIG_COUNT").value_or("")).value_or(0);
    for (int number = 0; number < count; ++number) {
      const std::string suffix = std::to_string(number);
      const std::optional<std::string> name = variable("GIT_CONFIG_KEY_" + suffix);
      if (!name) break;
      const std::string value = variable("GIT_CONFIG_VALUE_" + suffix).value_or("");
      apply(ascii_lower(*name), value, user_.working_folder, 0, reading);
    }
  }

  void include(const std::string& file, int depth, Reading& reading) {
    sources_.config_files.insert(file);
    if (depth <= include_depth_limit) read(file, depth, reading);
  }

  void read(const std::string& file, int depth, Reading& reading) {
    const auto [known, is_new] = reading.depths.try_emplace(file, depth);
    if (!is_new && known->second <= depth) return;
    known->second = depth;
    const std::string folder(parent_path(file));
    for (const GitSetting& setting : read_git_config(disk_, file).settings)
      apply(setting.name(), setting.value.value_or(""), folder, depth, reading);
  }

  void apply(std::string_view name, const std::string& value, const std::string& folder, int depth,
             Reading& reading) {
    if (value.empty()) return;
    if (name == "core.excludesfile") {
      if (depth == 0) reading.excludes_files.clear();
      reading.excludes_files.push_back(expanded(value));
    }
    if (name == "core.hookspath") reading.hook_folders.insert(expanded(value));
    if (name == "include.path" || (name.starts_with("includeif.") && name.ends_with(".path")))
      include(absolute(expanded(value), folder), depth + 1, reading);
  }

  const Disk& disk_;
  const GitUser& user_;
  GitSources sources_;
};

}  // namespace

GitSources git_sources(const Disk& disk, const GitUser& user,
                       const std::vector<GitCheckout>& checkouts) {
  return SourceFinder(disk, user).find(checkouts);
}

std::vector<std::string> git_excludes_files(const Disk& disk, const GitUser& user,
                                            const GitCheckout& checkout) {
  return SourceFinder(disk, user).find_excludes(checkout);
}

}  // namespace vaultc::host
