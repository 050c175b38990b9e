#pragma once

// Taking, listing and restoring a workspace's checkpoints: all that other folders use.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checkpoint/changes.hpp"
#include "checkpoint/restore.hpp"
#include "checkpoint/store.hpp"

namespace vaultc::checkpoint {

struct Taken {
  Checkpoint checkpoint;
  std::vector<std::string> unreadable;  // which it does not hold
  std::string untidy;                   // why old checkpoints could not be dropped, if so
};

// What to do if the latest is recent, has the same cause, and holds just the same.
enum class Repeat : std::uint8_t { take_another, use_latest };

// Throws if none could be taken.
Taken take(const Subject& subject, std::string cause, Repeat repeat = Repeat::take_another);

// Oldest first.
std::vector<Checkpoint> list(const Subject& subject);

struct UndoRequest {
  std::optional<Id> id;  // or else the latest, or what an unfinished `undo` was restoring
  std::vector<std::string> paths;
  std::string working_folder;  // for advice, if the workspace has no checkpoint
};

struct Preview {
  Checkpoint checkpoint;
  std::vector<std::string> paths;
  bool resumes = false;  // an `undo` that did not finish
  Differences differences;
};

// Changes nothing. Throws if it could not be restored.
Preview preview(const Subject& subject, const UndoRequest& request);

struct Undone {
  std::optional<Checkpoint> before;  // none if there was nothing to restore
  Restored restored;
};

struct UndoHooks {
  // Before anything is changed; it may throw.
  std::function<void(const Preview&)> approve = [](const Preview&) {};
  // When the workspace as it was has been recorded.
  std::function<void(const Checkpoint&)> recorded = [](const Checkpoint&) {};
};

// Takes a checkpoint, and restores. If it throws for damage, the workspace is untouched.
Undone undo(const Subject& subject, const UndoRequest& request, const UndoHooks& hooks = {});

}  // namespace vaultc::checkpoint
