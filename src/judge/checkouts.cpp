#include "judge/checkouts.hpp"

#include "base/text.hpp"
#include "host/git_config.hpp"
#include "programs/filters.hpp"

namespace vaultc::judge {
namespace {

constexpr std::size_t config_size_limit = std::size_t{1} << 20;

// A path that one of Git's pointer files holds, with its links resolved.
std::string pointed_to(const host::Disk& disk, std::string_view pointer, const std::string& from) {
  const std::string path(trim(pointer));
  return host::resolve(disk, is_absolute(path) ? path : child_path(from, path)).path;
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

// False if it is not one that Git could read.
bool add_settings(programs::Checkout& checkout, const host::Disk& disk, const std::string& file) {
  const std::string text = disk.read_up_to(host::resolve(disk, file).path, config_size_limit);
  const host::GitConfig config = host::parse_git_config(text);
  for (const host::GitSetting& setting : config.settings)
    checkout.settings.emplace_back(setting.name(), setting.value.value_or("true"));
  return config.is_valid && text.size() < config_size_limit;
}

// From `-c`. Only a subsection keeps its case.
std::pair<std::string, std::string> given_setting(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::string name = text.substr(0, equals);
  std::string plain = ascii_lower(name);
  if (const std::size_t first = name.find('.'), last = name.rfind('.'); first != last)
    plain.replace(first, last - first, name, first, last - first);
  return {plain, equals == std::string::npos ? "true" : text.substr(equals + 1)};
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
                                               const host::Disk& disk, const std::string& home) {
  const auto from_folder = [&](const std::string& path) {
    return is_absolute(path) ? path : child_path(folder, path);
  };
  std::optional<std::string> named;
  std::vector<std::pair<std::string, std::string>> given;
  for (const programs::Flag& flag : push.readings().back().flags) {
    if (flag.level > 0) break;
    if (!flag.is_known || flag.name == "--config-env" || (flag.value && !flag.value->is_known()))
      return std::nullopt;
    if (!flag.value) continue;
    if (flag.name == "-C") folder = from_folder(flag.value->text);
    if (flag.name == "--git-dir") named = flag.value->text;
    if (flag.name == "-c") given.push_back(given_setting(flag.value->text));
  }
  const std::optional<std::string> own =
      named ? git_folder_named(disk, from_folder(*named)) : find_git_folder(disk, folder);
  if (!own) return std::nullopt;
  const std::optional<std::string> branch = branch_in(disk, *own);
  if (!branch) return std::nullopt;

  const std::string common = pointed_to(disk, disk.read_start(child_path(*own, "commondir")), *own);
  programs::Checkout checkout{.branch = *branch};
  for (const std::string& file :
       {std::string("/etc/gitconfig"), child_path(home, ".config/git/config"),
        child_path(home, ".gitconfig"), child_path(common, "config"),
        child_path(*own, "config.worktree")}) {
    if (!add_settings(checkout, disk, file)) return std::nullopt;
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
