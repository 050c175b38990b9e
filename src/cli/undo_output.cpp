#include "cli/undo_output.hpp"

#include <ctime>
#include <span>

#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time_text.hpp"

namespace vaultc::cli {
namespace {

using checkpoint::Change;
using checkpoint::Leftover;

// Past this, a folder that came or went as a whole is one line.
constexpr std::size_t most_paths_shown_in_folder = 20;

std::string_view word_for(Change::What what) {
  constexpr std::string_view words[] = {"added", "changed", "removed"};
  return words[static_cast<int>(what)];
}

std::string_view words_for(Leftover::Why why) {
  switch (why) {
    case Leftover::Why::rebuilt: return "checkpoints leave out folders that can be rebuilt";
    case Leftover::Why::unreadable: return "it cannot be read, or lies too deep";
    case Leftover::Why::too_large: return "it is too large for a checkpoint";
    case Leftover::Why::other_work_tree: return "another work tree has used it since";
    case Leftover::Why::shared_reftable:
      return "another work tree has used it since, so no branch, tag or stash is taken back";
  }
  return {};
}

std::time_t time_of(const checkpoint::Checkpoint& checkpoint) {
  return checkpoint.time.time_since_epoch().count();
}

// Such as "/a/.git/objects", for a path beneath that; otherwise empty.
std::string_view git_objects_above(std::string_view path) {
  constexpr std::string_view ending = ".git/objects";
  const std::size_t start = path.find(".git/objects/");
  return start == path.npos ? "" : path.substr(0, start + ending.size());
}

std::size_t count_within(std::span<const Change* const> changes, std::string_view folder) {
  const auto is_inside = [&](const Change* change) { return is_within(change->path, folder); };
  return static_cast<std::size_t>(std::ranges::find_if_not(changes, is_inside) - changes.begin());
}

std::string remark_on(const Change& change) {
  if (!change.then || !change.now) return {};
  if (!is_held(change.now->kind)) return " (what is there now will be set aside)";
  if (change.then->kind != change.now->kind) return " (to another kind of file)";
  if (change.then->mode == change.now->mode) return {};
  return format_text(" (mode {:o} to {:o})", change.then->mode, change.now->mode);
}

std::string change_lines(std::span<const Change* const> changes, const engine::Undo& undo) {
  std::string text;
  const auto add = [&](Change::What what, const std::string& path, const std::string& rest) {
    text += format_text("  {:<9}{}{}\n", word_for(what), printable(shown_path(path, undo)), rest);
  };
  while (!changes.empty()) {
    const Change& change = *changes.front();
    std::size_t count = 1;
    if (const std::string_view objects = git_objects_above(change.path); !objects.empty()) {
      count = count_within(changes, objects);
      add(Change::What::changed, std::string(objects), format_text("/ ({} paths)", count));
    } else if (change.was_folder() == change.is_folder() ||
               change.what() == Change::What::changed) {
      add(change.what(), change.path,
          (change.was_folder() && change.is_folder() ? "/" : "") + remark_on(change));
    } else if (count = count_within(changes, change.path); count > most_paths_shown_in_folder) {
      add(change.what(), change.path, format_text("/ ({} paths)", count));
    } else {
      count = 1;
      add(change.what(), change.path, "/");
    }
    changes = changes.subspan(count);
  }
  return text;
}

std::string leftover_lines(std::span<const Leftover> leftovers, const engine::Undo& undo) {
  constexpr std::size_t most_rebuilt_shown = 10;
  std::string text = leftovers.empty() ? "" : "These stay as they are:\n";
  std::size_t rebuilt = 0;
  for (const Leftover& leftover : leftovers) {
    if (leftover.why == Leftover::Why::rebuilt && ++rebuilt > most_rebuilt_shown) continue;
    text += format_text("  {}: {}\n", printable(shown_path(leftover.path, undo)),
                        words_for(leftover.why));
  }
  if (rebuilt > most_rebuilt_shown)
    text += format_text("  and {} more that can be rebuilt\n", rebuilt - most_rebuilt_shown);
  return text;
}

}  // namespace

std::string shown_path(const std::string& path, const engine::Undo& undo) {
  if (path == undo.workspace()) return ".";
  return is_within(path, undo.workspace()) ? path.substr(undo.workspace().size() + 1) : path;
}

std::string to_text(const std::vector<checkpoint::Checkpoint>& checkpoints) {
  std::string text;
  for (const checkpoint::Checkpoint& checkpoint : checkpoints) {
    text += format_text("{:>4}  {}  ", checkpoint.id, local_time_text(time_of(checkpoint)));
    text += checkpoint.is_damaged()
                ? "damaged\n"
                : format_text("{:>7} files {:>10}  {}\n", checkpoint.files,
                              rounded_size(checkpoint.bytes), printable(checkpoint.cause));
  }
  return text;
}

Json to_json(const checkpoint::Checkpoint& checkpoint) {
  return {{"id", checkpoint.id},       {"time", utc_time_text(time_of(checkpoint))},
          {"cause", checkpoint.cause}, {"files", checkpoint.files},
          {"bytes", checkpoint.bytes}, {"damaged", checkpoint.is_damaged()}};
}

std::string to_text(const checkpoint::Preview& preview, const engine::Undo& undo) {
  const checkpoint::Checkpoint& checkpoint = preview.checkpoint;
  std::vector<const Change*> ordinary;
  std::vector<const Change*> guarded;
  for (const Change& change : preview.differences.changes)
    (undo.is_protected(change.path) ? guarded : ordinary).push_back(&change);

  std::string text = preview.resumes ? "The last undo did not finish, so this one goes on.\n" : "";
  text += format_text("{} checkpoint {}, taken {} {}{}\n",
                      preview.differences.changes.empty() ? "Nothing to restore from" : "Since",
                      checkpoint.id, local_time_text(time_of(checkpoint)),
                      printable(checkpoint.cause), preview.differences.changes.empty() ? "." : ":");
  text += change_lines(ordinary, undo);
  if (!guarded.empty())
    text +=
        "These protected files are restored too. Commands cannot write them, so the changes "
        "may be your own:\n" +
        change_lines(guarded, undo);
  return text + leftover_lines(preview.differences.leftovers, undo);
}

Json to_json(const checkpoint::Preview& preview, const engine::Undo& undo) {
  Json changes = Json::array();
  for (const Change& change : preview.differences.changes)
    changes.push_back({{"path", shown_path(change.path, undo)},
                       {"change", word_for(change.what())},
                       {"protected", undo.is_protected(change.path)}});
  Json left = Json::array();
  for (const Leftover& leftover : preview.differences.leftovers)
    left.push_back({{"path", shown_path(leftover.path, undo)}, {"why", words_for(leftover.why)}});
  return {{"checkpoint", to_json(preview.checkpoint)},
          {"changes", std::move(changes)},
          {"left", std::move(left)}};
}

}  // namespace vaultc::cli
