#include "host/git_tree.hpp"

#include "base/diagnostic.hpp"
#include "base/format.hpp"
#include "base/text.hpp"
#include "host/environment.hpp"
#include "host/process.hpp"

namespace vaultc::host {
namespace {

constexpr std::size_t listing_limit = std::size_t{64} << 20;
constexpr std::string_view link_mode = "120000";

std::string git_program(const std::string& work_tree) {
  const auto is_the_projects = [&](const std::string& path) { return is_within(path, work_tree); };
  const std::optional<std::string> git = find_program(
      "git", std::string(system_path) + ":" + variable("PATH").value_or(""), is_the_projects);
  if (!git) throw Error(ErrorCode::system, "reading a commit needs `git`, which was not found");
  return *git;
}

}  // namespace

GitTree::GitTree(std::string work_tree, const std::string& revision)
    : git_(git_program(work_tree)), work_tree_(std::move(work_tree)) {
  const auto object_of = [&](const std::string& name) {
    return std::string(
        trim(ask_git(work_tree_, {"rev-parse", "--verify", "--end-of-options", name}, listing_limit)
                 .value_or("")));
  };
  // In two steps, since in `:/text` all that follows is the text.
  if (const std::string named = object_of(revision); !named.empty())
    top_ = object_of(named + "^{commit}");
  if (top_.empty() || top_.starts_with('^')) {
    throw Error(ErrorCode::usage,
                format_text("Git finds no commit `{}` in {}", shorten(revision), work_tree_),
                "name a commit, a branch or a tag; a shallow clone may need `git fetch` first");
  }
}

std::optional<std::string> GitTree::ask_git(const std::string& repository,
                                            std::initializer_list<std::string> words,
                                            std::size_t limit) const {
  std::vector<std::string> command = {git_, "-C", repository};
  command.insert(command.end(), words);
  Captured answer = capture(command, {.output_limit = limit});
  if (answer.status != 0 || answer.output.size() > limit) return std::nullopt;
  return std::move(answer.output);
}

GitTree::Entry GitTree::entry_at(const std::string& path) const {
  if (path == work_tree_)
    return {.kind = FileKind::folder, .object = top_, .repository = work_tree_};
  const Entries& entries = entries_in(std::string(parent_path(path)));
  const auto found = entries.find(base_name(path));
  return found == entries.end() ? Entry{} : found->second;
}

const GitTree::Entries& GitTree::entries_in(const std::string& folder) const {
  if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
  const Entry own = entry_at(folder);
  if (own.kind != FileKind::folder) return folders_[folder];
  const std::optional<std::string> listing =
      ask_git(own.repository, {"ls-tree", "-z", "--full-tree", own.object}, listing_limit);
  if (!listing)
    throw file_error(folder, ErrorCode::file, "Git cannot list this folder as it was then",
                     "if it is a submodule, fetch its history");
  Entries& entries = folders_[folder];
  for (const std::string_view line : split(*listing, '\0')) {
    const std::size_t tab = line.find('\t');
    const std::vector<std::string_view> fields = split_words(line.substr(0, tab));
    if (fields.size() != 3) continue;  // what follows the last one
    const std::string name(line.substr(tab + 1));
    Entry entry{.kind = fields[1] == "blob" ? FileKind::file : FileKind::folder,
                .object = std::string(fields[2]),
                .repository = fields[1] == "commit" ? child_path(folder, name) : own.repository};
    if (fields[0] == link_mode) entry.kind = FileKind::link;
    entries.emplace(name, std::move(entry));
  }
  return entries;
}

std::string GitTree::content_of(const std::string& path, std::size_t limit) const {
  const Entry entry = entry_at(path);
  if (entry.kind != FileKind::file && entry.kind != FileKind::link)
    throw file_error(path, ErrorCode::file, "that commit has no such file");
  std::optional<std::string> content =
      ask_git(entry.repository, {"cat-file", "blob", entry.object}, limit);
  if (!content)
    throw file_error(path, ErrorCode::file, "in that commit this is too large, or cannot be read");
  return std::move(*content);
}

}  // namespace vaultc::host
