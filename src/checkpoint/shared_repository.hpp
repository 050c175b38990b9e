#pragma once

// A repository's work trees share one Git folder, and a command in any of them can ruin it, so a
// checkpoint holds all of it. But restoring all of it would take back what was committed in the
// others meanwhile.
//
// So where another work tree's index or reflog was written since the checkpoint, its own files and
// its branch stay as they are, and so do all new objects. What has gone is still put back.

#include <string>

#include "checkpoint/changes.hpp"

namespace vaultc::checkpoint {

void spare_other_work_trees(Differences& differences, const std::string& workspace);

}  // namespace vaultc::checkpoint
