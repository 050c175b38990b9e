#include "engine/undo/checkpointer.hpp"

#include "base/format.hpp"
#include "base/text.hpp"
#include "engine/log/redaction.hpp"
#include "engine/undo/subject.hpp"
#include "engine/undo/undoable.hpp"
#include "policy/undoable.hpp"

namespace vaultc::engine {
namespace {

checkpoint::Taken take_checkpoint(const Engine& engine, const std::string& cause,
                                  checkpoint::Repeat repeat,
                                  const checkpoint::ProgressReport& report) {
  if (!engine.context().workspace_is_writable)
    throw Error(ErrorCode::checkpoint, "this folder is too wide to be a workspace by default",
                "run this in a project, or give --workspace");
  return checkpoint::take(
      checkpoint_subject(engine.context(), engine.options().environment, report), cause, repeat);
}

}  // namespace

Checkpointer::Checkpointer(const Engine& engine, const Audit& audit, std::string command)
    : engine_(engine),
      audit_(audit),
      command_(std::move(command)),
      present_([](const CheckpointWork& work) { work([](const checkpoint::Progress&) {}); }) {}

bool Checkpointer::take(const std::string& cause, checkpoint::Repeat repeat, OnFailure on_failure) {
  CheckpointNews news;
  present_([&](const checkpoint::ProgressReport& report) {
    try {
      news.taken = take_checkpoint(engine_, cause, repeat, report);
    } catch (const Error& error) {
      if (on_failure == OnFailure::rethrow) throw;
      const Diagnostic& fault = error.diagnostic();
      const std::string& file = fault.location.file;
      news.obstacle = (file.empty() ? "" : file + ": ") + fault.message +
                      (fault.fix.empty() ? "" : "; " + fault.fix);
    }
    return news;
  });
  if (!news.taken) return false;
  audit_.record(noted(news.taken->checkpoint));
  has_taken_one_ = true;
  if (!news.taken->unreadable.empty()) return false;
  whole_one_taken_at_ = std::chrono::steady_clock::now();
  return true;
}

std::string Checkpointer::before_command() const {
  const Redactor redactor(engine_.policy(), engine_.options().environment, command_);
  return format_text("before `{}`", shorten(redactor.redacted(command_)));
}

void Checkpointer::prepare(bool is_requested) {
  if (has_taken_one_) return;
  if (is_requested) {
    take(before_command(), checkpoint::Repeat::take_another, OnFailure::rethrow);
  } else if (has_undoable_rules(engine_.policy())) {
    make_state_folder(engine_.context());  // one may be taken while the command runs
  }
}

void Checkpointer::take_for_new_session(const std::string& name) {
  if (!has_taken_one_ && has_undoable_rules(engine_.policy()) &&
      engine_.context().workspace_is_writable)
    take("at the start of session " + name, checkpoint::Repeat::use_latest, OnFailure::tell);
}

bool Checkpointer::answer(const plan::Plan& plan, bool has_mounts) {
  if (const std::string reach = reach_beyond_checkpoint(plan, has_mounts); !reach.empty()) {
    present_([&](const checkpoint::ProgressReport&) { return CheckpointNews{.obstacle = reach}; });
    return false;
  }
  // A script that removes one folder after another should be undone as a whole.
  constexpr std::chrono::minutes serves_for{1};
  if (whole_one_taken_at_ && std::chrono::steady_clock::now() - *whole_one_taken_at_ < serves_for)
    return true;
  // A hook has usually just taken this very one.
  return take(before_command(), checkpoint::Repeat::use_latest, OnFailure::tell);
}

Noted noted(const checkpoint::Checkpoint& checkpoint) {
  return {.kind = EventKind::checkpoint,
          .subject = std::to_string(checkpoint.id),
          .reason = checkpoint.cause};
}

}  // namespace vaultc::engine
