#include "base/format.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "cli/checkpoint_output.hpp"
#include "cli/engine_options.hpp"
#include "cli/output.hpp"
#include "cli/undo_output.hpp"
#include "host/terminal.hpp"

namespace vaultc::cli {
namespace {

constexpr int exit_not_restored = 1;

int list_checkpoints(const engine::Undo& undo, const Arguments& arguments) {
  if (!arguments.operands.empty() || !arguments.command.empty())
    throw_usage("--list takes no checkpoint and no path");
  const std::vector<checkpoint::Checkpoint> checkpoints = undo.list();
  if (!arguments.wants_json()) {
    if (checkpoints.empty()) notify("there is no checkpoint of " + undo.workspace());
    print(to_text(checkpoints));
    return 0;
  }
  Json listed = Json::array();
  for (const checkpoint::Checkpoint& checkpoint : checkpoints)
    listed.push_back(to_json(checkpoint));
  print_json({{"workspace", undo.workspace()}, {"checkpoints", std::move(listed)}});
  return 0;
}

checkpoint::UndoRequest undo_request_in(const Arguments& arguments, const engine::Undo& undo) {
  checkpoint::UndoRequest request{.working_folder = undo.working_folder()};
  if (!arguments.operands.empty()) {
    request.id = parse_number<checkpoint::Id>(arguments.operands[0]);
    if (!request.id || arguments.operands.size() > 1)
      throw_usage("name at most one checkpoint, by its number",
                  "`vaultc undo --list` lists them; paths go after `--`");
  }
  for (const std::string& path : arguments.command) {
    // It would mean the current folder, and is more likely an unset variable.
    if (path.empty()) throw_usage("a path is empty");
    request.paths.push_back(undo.absolute(path));
  }
  return request;
}

void throw_if_incomplete(const checkpoint::Undone& undone, checkpoint::Id id,
                         const engine::Undo& undo) {
  constexpr std::size_t most_failures_named = 10;
  const std::vector<checkpoint::Failure>& failures = undone.restored.failures;
  if (failures.empty()) return;
  Error error(
      ErrorCode::checkpoint, format_text("{} of the paths could not be restored", failures.size()),
      format_text("nothing is lost: `vaultc undo {}` tries again, and `vaultc undo {}` goes "
                  "back to before this undo",
                  id, undone.before.value().id));
  for (std::size_t at = 0; at < std::min(failures.size(), most_failures_named); ++at)
    error.diagnostic().notes.push_back(
        {.message = shown_path(failures[at].path, undo) + ": " + failures[at].cause});
  throw error;
}

// One `vaultc undo` that is not `--list`.
class UndoDialogue {
 public:
  UndoDialogue(const engine::Undo& undo, const Arguments& arguments, ProgressLine& progress)
      : undo_(undo),
        arguments_(arguments),
        progress_(progress),
        request_(undo_request_in(arguments, undo)) {}

  int run() {
    const bool is_dry = arguments_.has("dry-run");
    if (arguments_.has("yes") && !is_dry) return restore(nullptr);
    if (!is_dry) undo_.require_idle_sessions();
    const checkpoint::Preview preview = undo_.preview(request_);
    progress_.clear();
    const bool has_changes = !preview.differences.changes.empty();
    if (!has_changes && !is_dry && preview.resumes) return restore(nullptr);  // which only notes it
    const std::optional<host::Terminal> terminal = host::Terminal::open();
    if (!has_changes || is_dry || !terminal) {
      show(preview);
      if (!has_changes || is_dry) return conclude({}, 0);
      notify("nothing was restored: there is no terminal to ask on; give --yes");
      return conclude({}, exit_not_restored);
    }
    if (arguments_.wants_json()) show(preview);
    if (!terminal->confirm(to_text(preview, undo_) + "Take these changes back?"))
      return conclude({}, exit_not_restored);
    progress_.clear();
    return restore(&preview);
  }

 private:
  void show(const checkpoint::Preview& preview) {
    progress_.clear();
    if (arguments_.wants_json()) {
      result_ = to_json(preview, undo_);
      return;
    }
    print(to_text(preview, undo_));
    flush_output();
  }

  int restore(const checkpoint::Preview* agreed) {
    checkpoint::Id id = 0;
    const checkpoint::Undone undone =
        undo_.restore(request_, agreed, [&](const checkpoint::Preview& found) {
          id = found.checkpoint.id;
          if (agreed == nullptr) show(found);
        });
    progress_.clear();
    for (const std::string& path : undone.restored.set_aside)
      notify("what was in the way is now " + shown_path(path, undo_));
    throw_if_incomplete(undone, id, undo_);
    if (undone.before && !arguments_.wants_json())
      print(format_text("Restored. `vaultc undo {}` takes this undo back.\n", undone.before->id));
    return conclude(undone, 0);
  }

  int conclude(const checkpoint::Undone& undone, int status) {
    if (!arguments_.wants_json()) return status;
    result_["restored"] = undone.before.has_value();
    result_["before"] = undone.before ? Json(undone.before->id) : Json();
    print_json(result_);
    return status;
  }

  const engine::Undo& undo_;
  const Arguments& arguments_;
  ProgressLine& progress_;
  checkpoint::UndoRequest request_;
  Json result_;
};

int undo_changes(const Arguments& arguments) {
  engine::Options options = engine_options(arguments);
  options.policies.clear();  // the operand is a checkpoint
  options.load.print = load::print_nothing;
  ProgressLine progress;
  const engine::Undo undo(options, progress.report());
  if (arguments.has("list")) return list_checkpoints(undo, arguments);
  return UndoDialogue(undo, arguments, progress).run();
}

}  // namespace

Command undo_command() {
  return {.name = "undo",
          .summary = "put the workspace back as a checkpoint has it",
          .usage = "[ID] [-- PATH...]\n--list",
          .details =
              "Shows what has changed since the latest or the named checkpoint, asks, takes a "
              "checkpoint,\nand restores; with paths, only those. `vaultc run --checkpoint` takes "
              "one. Exits with 0, 1 if\nit was not agreed to, or 2.",
          .options = {{"yes", "", "restore without asking", 'y'},
                      {"dry-run", "", "only show what has changed"},
                      {"list", "", "list the checkpoints"},
                      format_option,
                      workspace_option,
                      home_option},
          .example = "vaultc undo --list",
          .takes_command = true,
          .run = undo_changes};
}

}  // namespace vaultc::cli
