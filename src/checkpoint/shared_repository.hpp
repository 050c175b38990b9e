#pragma once

// A repository's work trees share one Git folder, and a command in any of them can ruin it, so a
// checkpoint holds all of it. But restoring all of it would take back what was committed in the
// others meanwhile.
//
// So where another work tree's own Git files show use since the checkpoint, these stay as they
// are: its own files, the branches that it has been on, new stashes, and all new objects. What has
// gone is still put back.

#include <string>

#include "checkpoint/changes.hpp"

namespace vaultc::checkpoint {

// `differences` are those from `then`. Throws Damage.
void spare_other_work_trees(Differences& differences, Contents& contents, const Checkpoint& then,
                            const std::string& workspace);

}  // namespace vaultc::checkpoint
