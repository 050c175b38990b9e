// Where the text shows the folder, this searches as Git does: upwards, and in each folder first for
// a `.git`, then for the folder's being a repository itself. Where it does not, the command may be
// anywhere, and so is at risk if the workspace holds such a repository at all. That spares the
// many scripts with `git -C "$dir"` in the many projects that have none.

#include "judge/bare_repositories.hpp"

#include "base/text.hpp"

namespace vaultc::judge {
namespace {

constexpr std::size_t searched_entries_limit = 200'000;
constexpr std::size_t git_starts_limit = 1000;  // for one script

bool has_entry(const host::Disk& disk, const std::string& folder, std::string_view name) {
  return disk.status(child_path(folder, name)).kind != FileKind::missing;
}

bool is_repository(const host::Disk& disk, const std::string& folder) {
  if (!has_entry(disk, folder, "HEAD")) return false;
  return has_entry(disk, folder, "commondir") ||
         (has_entry(disk, folder, "objects") && has_entry(disk, folder, "refs"));
}

// Git passes over a `.git` folder that is not a repository, but stops at any `.git` file.
bool is_checkout(const host::Disk& disk, const std::string& folder) {
  const std::string marker = child_path(folder, ".git");
  const FileKind kind = disk.status(marker).kind;
  return kind == FileKind::file || (kind != FileKind::missing && is_repository(disk, marker));
}

// The folder that Git starts from, or the one that it is told to use. None if that is not known.
std::optional<std::string> start_of(const programs::Reading& reading, std::string folder) {
  for (const std::string_view option : {"-C", "--git-dir"}) {
    for (const programs::Flag& flag : reading.flags) {
      if (flag.level > 0) break;
      if (flag.name.empty()) return std::nullopt;
      if (flag.name != option || !flag.value) continue;
      const std::string& path = flag.value->text;
      if (!flag.value->is_known() || folder.size() + path.size() > path_size_limit)
        return std::nullopt;
      folder = is_absolute(path) ? path : child_path(folder, path);
    }
  }
  return folder;
}

bool has_options(const Layer& layer, std::string_view program) {
  return layer.invocation && layer.invocation->key() == program &&
         !layer.invocation->readings().back().flags.empty();
}

// A launch's guard is `safe.bareRepository=explicit`, passed in variables. So it is no use against
// a repository that is named outright, nor once a script has changed those variables.
bool script_may_pass_guard(const Trace& trace) {
  const auto may_drop_variables = [](const Layer& layer) {
    return has_options(layer, "env") || has_options(layer, "exec");
  };
  return trace.sets_git_folder ||
         std::ranges::any_of(trace.commands, [&](const TracedCommand& command) {
           return std::ranges::any_of(command.layers, may_drop_variables);
         });
}

bool command_may_pass_guard(const Layer& git) {
  const auto passes = [](const programs::Flag& flag) {
    return flag.level == 0 &&
           (flag.name.empty() || is_listed("--git-dir --bare -c --config-env", flag.name));
  };
  return git.is_tainted ||
         std::ranges::any_of(git.invocation->readings(), [&](const programs::Reading& reading) {
           return std::ranges::any_of(reading.flags, passes);
         });
}

}  // namespace

// One that a clone or an archive could have brought.
bool BareRepositories::is_embedded(const std::string& folder) const {
  if (has_text(folder + "/", "/.git/")) return false;
  const host::Disk& disk = *surroundings_.disk;
  const std::string workspace = host::resolve(disk, surroundings_.workspace).path;
  if (folder != workspace && is_within(folder, workspace)) return true;
  for (std::string above = folder; above != "/";) {
    above = std::string(parent_path(above));
    if (is_checkout(disk, above)) return true;
  }
  return false;
}

std::optional<std::string> BareRepositories::found_from(const std::string& start) const {
  const host::Disk& disk = *surroundings_.disk;
  // Most commands run at the top of a checkout.
  if (start == surroundings_.workspace && !has_entry(disk, start, "HEAD")) return std::nullopt;
  for (std::string folder = host::resolve(disk, start).path; folder != "/";
       folder = std::string(parent_path(folder))) {
    if (is_checkout(disk, folder)) break;
    if (is_repository(disk, folder) && is_embedded(folder)) return folder;
  }
  return std::nullopt;
}

bool BareRepositories::workspace_may_hold_one() const {
  if (workspace_may_hold_one_) return *workspace_may_hold_one_;
  const host::Disk& disk = *surroundings_.disk;
  bool may = false;
  std::size_t searched = 0;
  host::walk(disk, surroundings_.workspace,
             [&](const std::string& folder, const host::FolderEntry& entry) {
               may = may || ++searched > searched_entries_limit ||
                     (entry.name == "HEAD" && is_repository(disk, folder) &&
                      folder != surroundings_.workspace);
               return !may && entry.name != ".git";
             });
  workspace_may_hold_one_ = may;
  return may;
}

std::optional<std::string> BareRepositories::risk_of(const Layer& git, const Trace& trace,
                                                     Answers& answers) const {
  bool is_unsure = git.folders.may_be_elsewhere || trace.sets_git_folder;
  for (const FolderId folder : git.folders.known) {
    for (const programs::Reading& reading : git.invocation->readings()) {
      const std::optional<std::string> start = start_of(reading, trace.folders.path(folder));
      if (!start || answers.size() >= git_starts_limit) {
        is_unsure = true;
        continue;
      }
      const auto [answer, is_new] = answers.try_emplace(*start);
      if (is_new) answer->second = found_from(*start);
      if (const std::optional<std::string>& repository = answer->second)
        return "enters the bare repository " + shorten(*repository);
    }
  }
  if (is_unsure && workspace_may_hold_one()) return "may enter a bare repository in the workspace";
  return std::nullopt;
}

void BareRepositories::add_reasons(Verdict& verdict, const Trace& trace) const {
  if (!is_absolute(surroundings_.workspace)) return;
  Answers answers;
  const bool is_guarded = surroundings_.git_is_guarded && !script_may_pass_guard(trace);
  for (std::size_t at = 0; at < trace.commands.size(); ++at) {
    for (const Layer& layer : trace.commands[at].layers) {
      if (!layer.invocation || layer.invocation->key() != "git") continue;
      const std::optional<std::string> risk = risk_of(layer, trace, answers);
      if (!risk) continue;
      verdict.enters_bare_repository = true;
      // What its config names would run in the sandbox, as any program may.
      if (surroundings_.git_is_guarded && allows_any_program_) return;
      if (is_guarded && !command_may_pass_guard(layer)) continue;
      verdict.commands[at].add({.kind = Reason::Kind::path,
                                .decision = Decision::prompt,
                                .message = *risk + ", whose config can run any program"});
    }
  }
}

}  // namespace vaultc::judge
