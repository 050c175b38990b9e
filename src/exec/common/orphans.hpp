#pragma once

namespace vaultc::exec {

// Leaves one, and sees whether it goes at once. A container's first process may leave each as a
// zombie. Ask before any launch, after which orphans fall to this process.
bool orphans_are_cleared_away();

}  // namespace vaultc::exec
