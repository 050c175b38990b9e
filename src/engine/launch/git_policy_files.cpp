#include "engine/launch/git_policy_files.hpp"

#include "base/text.hpp"

namespace vaultc::engine {
namespace {

constexpr std::string_view subcommands_that_check_out =
    "am bisect checkout cherry-pick merge pull rebase reset restore revert stash switch";
constexpr std::string_view subcommands_beside_them =
    "add branch commit diff fetch log push rev-parse show status";
// What commonly stands beside Git in a script, and writes no file by itself.
constexpr std::string_view programs_beside_git = "cat cd echo grep head ls pwd tail test true";

enum class GitUse : std::uint8_t { other_program, bystander, checks_out };

// Whether `name` is a Git that no command can have put there.
bool is_installed_git(const compile::ProjectContext& context, std::string_view name) {
  const auto is_installed = [&](const std::string& path) {
    return is_absolute(path) && !is_within(path, context.workspace) &&
           !is_within(path, context.temporary_folder) &&
           !is_within(host::resolve(*context.disk, path).path, context.workspace);
  };
  if (name != "git") return name.ends_with("/git") && is_installed(std::string(name));
  const std::string folders = context.variable ? context.variable("PATH").value_or("") : "";
  for (const std::string_view folder : split(folders, ':')) {
    const std::string path = child_path(folder.empty() ? "." : folder, "git");
    if (context.disk->status(normal_path(path, context.working_folder)).kind != FileKind::missing)
      return is_installed(path);
  }
  return false;
}

bool names_a_program_to_run(std::string_view word) {
  return word.starts_with("--ex") || word.starts_with("--upload") || word.starts_with("-x");
}

GitUse git_use_of(const compile::ProjectContext& context, std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty() || is_listed(programs_beside_git, words[0])) return GitUse::bystander;
  if (!is_installed_git(context, words[0])) return GitUse::other_program;
  // Any other option, such as `-c`, is taken for a subcommand that we do not know.
  std::size_t next = 1;
  while (next < words.size() && is_listed("-C --no-pager -P", words[next]))
    next += words[next] == "-C" ? 2 : 1;
  if (next >= words.size()) return GitUse::bystander;
  const std::string_view subcommand = words[next];
  if (is_listed(subcommands_beside_them, subcommand)) return GitUse::bystander;
  const bool runs_more =
      (subcommand == "bisect" && contains(words, "run")) ||
      (is_listed("rebase pull", subcommand) && std::ranges::any_of(words, names_a_program_to_run));
  return is_listed(subcommands_that_check_out, subcommand) && !runs_more ? GitUse::checks_out
                                                                         : GitUse::other_program;
}

bool is_only_git(const compile::ProjectContext& context, const judge::Verdict& verdict) {
  bool checks_out = false;
  for (const judge::CommandVerdict& command : verdict.commands) {
    const GitUse use = git_use_of(context, command.text);
    if (use == GitUse::other_program) return false;
    checks_out = checks_out || use == GitUse::checks_out;
  }
  return checks_out;
}

}  // namespace

std::vector<std::string> files_that_git_may_replace(const Engine& engine,
                                                    const judge::Verdict& verdict) {
  const load::Discovered& found = engine.discovered();
  if (!found.has_accepted_copy() || !is_only_git(engine.context(), verdict)) return {};

  std::vector<std::string> files;
  for (const char* name : {"rules.star", "vault.toml", ".vault"})
    files.push_back(child_path(engine.project(), name));
  // Only the accepted version's: an edit could name any protected file as a part of the policy.
  for (const auto& [path, content] : found.snapshot.files) {
    if (is_within(path, engine.project())) files.push_back(path);
  }

  // The audit log, and files that are trusted as they stand.
  std::vector<std::string> others = found.protected_files;
  for (const auto& [path, source] : engine.policy().files) others.push_back(path);
  for (const std::string& other : others) {
    if (!contains(found.project_files, other))
      std::erase_if(files, [&](const std::string& file) { return is_within(other, file); });
  }
  return files;
}

}  // namespace vaultc::engine
