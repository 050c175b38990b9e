#pragma once

// Makes the workspace as a checkpoint has it.
//
// A file is written under another name and renamed, so it is always either the old or the new, and
// nothing is written through a hard link. A file is replaced or removed only while it is still the
// one that `Change::now` describes, which the checkpoint taken just before holds.

#include <string>
#include <vector>

#include "checkpoint/changes.hpp"

namespace vaultc::checkpoint {

struct Failure {
  std::string path;
  std::string cause;
};

struct Restored {
  std::vector<Failure> failures;  // the other changes were made all the same
  // The new names of what was in the way, and is in no checkpoint.
  std::vector<std::string> set_aside;
};

// `changes` lead from `now` to `then`.
Restored restore(Contents& contents, const Checkpoint& then, const Checkpoint& now,
                 const std::vector<Change>& changes, const ProgressReport& report);

}  // namespace vaultc::checkpoint
