#include "judge/checkouts.hpp"

#include "base/text.hpp"
#include "host/git_config.hpp"
#include "programs/filters.hpp"

namespace vaultc::judge {
namespace {

constexpr std::size_t config_size_limit = std::size_t{1} << 20;
constexpr std::size_t config_files_limit = 64;  // an include may lead back to its own file

using Setting = std::pair<std::string, std::string>;
using Settings = std::vector<Setting>;

std::string path_from(std::string_view folder, const std::string& path) {
  return is_absolute(path) ? path : child_path(folder, path);
}

// A path that one of Git's pointer files holds, with its links resolved.
std::string pointed_to(const host::Disk& disk, std::string_view pointer, const std::string& from) {
  return host::resolve(disk, path_from(from, std::string(trim(pointer)))).path;
}

std::string git_folder_named(const host::Disk& disk, const std::string& path) {
  constexpr std::string_view key = "gitdir:";
  const host::Resolved found = host::resolve(disk, path);
  const std::string pointer = found.kind == FileKind::file ? disk.read_start(found.path) : "";
  if (!pointer.starts_with(key)) return found.path;
  return pointed_to(disk, pointer.substr(key.size()), std::string(parent_path(path)));
}

std::optional<std::string> find_git_folder(const host::Disk& disk, const std::string& start) {
  const auto has = [&](const std::string& folder, std::string_view name) {
    return disk.status(child_path(folder, name)).kind != FileKind::missing;
  };
  const host::Resolved first = host::resolve(disk, start);
  if (first.kind != FileKind::folder) return std::nullopt;
  for (std::string folder = first.path;; folder = std::string(parent_path(folder))) {
    if (has(folder, ".git")) return git_folder_named(disk, child_path(folder, ".git"));
    if (has(folder, "HEAD") && has(folder, "refs")) return folder;
    if (folder == "/") return std::nullopt;
  }
}

std::optional<std::string> branch_in(const host::Disk& disk, const std::string& git_folder) {
  constexpr std::string_view key = "ref: refs/heads/";
  const std::string head(trim(disk.read_start(child_path(git_folder, "HEAD"))));
  if (head.empty()) return std::nullopt;
  if (!head.starts_with("ref:")) return "";
  // A repository with a reftable keeps only this stand-in here.
  if (!head.starts_with(key) || head.ends_with("/.invalid")) return std::nullopt;
  return head.substr(key.size());
}

std::optional<std::string> value_in(std::span<const std::string> variables, std::string_view name) {
  for (const std::string& variable : variables) {
    if (variable.starts_with(name) && variable[name.size()] == '=')
      return variable.substr(name.size() + 1);
  }
  return std::nullopt;
}

bool steers_pushes(const std::string& setting) {
  constexpr std::string_view globs =
      "push.default remote.pushdefault remote.*.push remote.*.mirror branch.*.merge "
      "branch.*.remote branch.*.pushremote";
  return std::ranges::any_of(split_words(globs), [&](std::string_view glob) {
    const std::size_t star = glob.find('*');
    return star == std::string_view::npos ? setting == glob
                                          : setting.starts_with(glob.substr(0, star)) &&
                                                setting.ends_with(glob.substr(star + 1));
  });
}

// Reads config files, and those that they include.
class SettingsReader {
 public:
  SettingsReader(const host::Disk& disk, std::string home) : disk_(disk), home_(std::move(home)) {}

  // False if Git could not read it, or if it is not certain what Git would make of it.
  bool add(Settings& settings, const std::string& file) {
    if (++files_read_ > config_files_limit) return false;
    const std::string text = disk_.read_up_to(host::resolve(disk_, file).path, config_size_limit);
    const host::GitConfig config = host::parse_git_config(text);
    for (const host::GitSetting& setting : config.settings) {
      settings.emplace_back(setting.name(), setting.value.value_or("true"));
      if (setting.key != "path" || !is_listed("include includeif", setting.section)) continue;
      const std::string& path = settings.back().second;
      const std::string included =
          path.starts_with("~/") ? home_ + path.substr(1) : path_from(parent_path(file), path);
      // No condition is worked out, so what hangs on one must make no difference.
      Settings conditional;
      if (!add(setting.section == "include" ? settings : conditional, included) ||
          std::ranges::any_of(conditional, steers_pushes, &Setting::first))
        return false;
    }
    return config.is_valid && text.size() < config_size_limit;
  }

 private:
  const host::Disk& disk_;
  std::string home_;
  std::size_t files_read_ = 0;
};

// The system's and the user's, in the order in which Git reads them.
std::vector<std::string> general_config_files(std::span<const std::string> variables,
                                              const std::string& home) {
  std::vector<std::string> files;
  const std::string skips_system = value_in(variables, "GIT_CONFIG_NOSYSTEM").value_or("");
  if (!is_listed("true yes on 1", ascii_lower(skips_system)))
    files.push_back(value_in(variables, "GIT_CONFIG_SYSTEM").value_or("/etc/gitconfig"));
  if (std::optional<std::string> global = value_in(variables, "GIT_CONFIG_GLOBAL")) {
    files.push_back(std::move(*global));
    return files;
  }
  const std::string folder = value_in(variables, "XDG_CONFIG_HOME").value_or("");
  files.push_back(child_path(folder.empty() ? child_path(home, ".config") : folder, "git/config"));
  files.push_back(child_path(home, ".gitconfig"));
  return files;
}

// From `-c`. Only a subsection keeps its case.
Setting given_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  std::string plain = ascii_lower(name);
  if (const std::size_t first = name.find('.'), last = name.rfind('.'); first != last)
    plain.replace(first, last - first, name, first, last - first);
  return {plain, equals == std::string::npos ? "true" : text.substr(equals + 1)};
}

// False if they cannot be told.
bool add_from_variables(Settings& settings, std::span<const std::string> variables) {
  const std::size_t count =
      parse_number<std::size_t>(value_in(variables, "GIT_CONFIG_COUNT").value_or("")).value_or(0);
  for (std::size_t at = 0; at < count; ++at) {
    const auto name = value_in(variables, "GIT_CONFIG_KEY_" + std::to_string(at));
    const auto value = value_in(variables, "GIT_CONFIG_VALUE_" + std::to_string(at));
    if (!name || !value || ascii_lower(*name).starts_with("include")) return false;
    settings.emplace_back(given_setting(*name).first, *value);
  }
  // Git hands its `-c` down in this one, as to an alias: `'NAME'='VALUE' 'NAME'='VALUE'`.
  const std::string handed_down = value_in(variables, "GIT_CONFIG_PARAMETERS").value_or("");
  return std::ranges::none_of(split(handed_down, '\''), [](std::string_view part) {
    const std::string name = given_setting(std::string(part)).first;
    return steers_pushes(name) || (name.starts_with("include") && name.ends_with(".path"));
  });
}

bool leaves_checkout_alone(const Layer& layer) {
  if (!layer.invocation || layer.is_tainted) return false;
  const programs::Invocation& invocation = *layer.invocation;
  if (invocation.key() != "git") return files_of_plain_filter(invocation).has_value();
  return std::ranges::all_of(invocation.readings(), [](const programs::Reading& reading) {
    return !reading.operands.empty() && reading.operands[0].word->is_known() &&
           is_listed("add commit diff fetch log merge pull push rev-parse show status tag",
                     reading.operands[0].word->text);
  });
}

}  // namespace

bool is_git_push(const programs::Invocation& invocation) {
  return invocation.key() == "git" &&
         std::ranges::any_of(invocation.readings(), [](const programs::Reading& reading) {
           return reading.path.size() > 1 && reading.path[1]->is(programs::Trait::refspecs);
         });
}

std::optional<programs::Checkout> checkout_for(const programs::Invocation& push, std::string folder,
                                               std::span<const std::string> variables,
                                               const host::Disk& disk, const std::string& home) {
  std::optional<std::string> named = value_in(variables, "GIT_DIR");
  Settings given;
  if (!add_from_variables(given, variables)) return std::nullopt;
  for (const programs::Flag& flag : push.readings().back().flags) {
    if (flag.level > 0) break;
    if (!flag.is_known || flag.name == "--config-env" || (flag.value && !flag.value->is_known()))
      return std::nullopt;
    if (!flag.value) continue;
    if (flag.name == "-C") folder = path_from(folder, flag.value->text);
    if (flag.name == "--git-dir") named = flag.value->text;
    if (flag.name == "-c") given.push_back(given_setting(flag.value->text));
  }
  const std::optional<std::string> own =
      named ? git_folder_named(disk, path_from(folder, *named)) : find_git_folder(disk, folder);
  if (!own) return std::nullopt;
  const std::optional<std::string> branch = branch_in(disk, *own);
  if (!branch) return std::nullopt;

  const std::optional<std::string> shared = value_in(variables, "GIT_COMMON_DIR");
  const std::string common =
      shared ? path_from(folder, *shared)
             : pointed_to(disk, disk.read_start(child_path(*own, "commondir")), *own);
  const std::string its_home = value_in(variables, "HOME").value_or(home);
  std::vector<std::string> files = general_config_files(variables, its_home);
  files.push_back(child_path(common, "config"));
  files.push_back(child_path(*own, "config.worktree"));
  programs::Checkout checkout{.branch = *branch};
  SettingsReader reader(disk, its_home);
  for (const std::string& file : files) {
    if (!reader.add(checkout.settings, path_from(folder, file))) return std::nullopt;
  }
  std::ranges::move(given, std::back_inserter(checkout.settings));
  return checkout;
}

bool may_change_checkout(const Trace& trace) {
  const auto leaves_it_alone = [](const TracedCommand& command) {
    if (!command.doubts.empty()) return false;
    if (command.is_incidental) return true;
    if (command.layers.empty()) return false;
    // A wrapper that changes anything taints the layer inside it.
    const Layer& innermost = command.layers.back();
    const bool only_pushes = innermost.invocation && is_git_push(*innermost.invocation);
    return only_pushes || leaves_checkout_alone(innermost);
  };
  return trace.sets_git_folder || !std::ranges::all_of(trace.commands, leaves_it_alone);
}

}  // namespace vaultc::judge
