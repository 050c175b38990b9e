#include "cli/checkpoint_output.hpp"

#include <unistd.h>

#include "base/format.hpp"
#include "cli/output.hpp"

namespace vaultc::cli {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::seconds silence_at_first{1};
constexpr std::chrono::milliseconds time_between_redraws{200};
constexpr std::chrono::seconds time_between_lines{5};
constexpr std::string_view wipe_line = "\r\x1b[K";

std::string text_of(const checkpoint::Progress& progress) {
  using Stage = checkpoint::Progress::Stage;
  if (progress.stage == Stage::waiting) return "waiting for another command's checkpoint";
  const char* deed = progress.stage == Stage::recording   ? "recording the workspace"
                     : progress.stage == Stage::verifying ? "verifying the checkpoint"
                                                          : "restoring";
  return format_text("{}: {} file{}, {}", deed, progress.files, progress.files == 1 ? "" : "s",
                     rounded_size(progress.bytes));
}

void tell(const engine::CheckpointNews& news) {
  if (!news.taken) {
    if (!news.obstacle.empty()) notify("no checkpoint was taken: " + news.obstacle);
    return;
  }
  const checkpoint::Taken& taken = *news.taken;
  notify(format_text("took checkpoint {0}; `vaultc undo {0}` restores it", taken.checkpoint.id));
  if (!taken.unreadable.empty())
    notify(format_text(
        "it does not hold {}{}, which cannot be read or lies too deep", taken.unreadable[0],
        taken.unreadable.size() == 1 ? ""
                                     : format_text(" and {} more", taken.unreadable.size() - 1)));
  if (!taken.untidy.empty()) notify("old checkpoints could not be dropped: " + taken.untidy);
}

}  // namespace

ProgressLine::ProgressLine() : next_(steady_clock::now() + silence_at_first) {}

checkpoint::ProgressReport ProgressLine::report() {
  return [this](const checkpoint::Progress& progress) {
    if (steady_clock::now() >= next_) show(progress);
  };
}

void ProgressLine::show(const checkpoint::Progress& progress) {
  is_on_screen_ = isatty(STDERR_FILENO) != 0;
  if (is_on_screen_) {
    print_error(format_text("{}vaultc: {}", wipe_line, text_of(progress)));
  } else {
    notify(text_of(progress));
  }
  next_ = steady_clock::now() + (is_on_screen_ ? time_between_redraws : time_between_lines);
}

void ProgressLine::clear() {
  if (std::exchange(is_on_screen_, false)) print_error(wipe_line);
  next_ = steady_clock::now() + silence_at_first;
}

void present_checkpoint(const engine::CheckpointWork& work) {
  ProgressLine progress;
  const engine::CheckpointNews news = work(progress.report());
  progress.clear();
  tell(news);
}

}  // namespace vaultc::cli
