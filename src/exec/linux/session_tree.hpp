#pragma once

// The mounts of a session. Its own mount namespace is only a store, which no command sees:
//
//   /host                the host's files
//   /tmp, /dev, /proc    what the commands share
//   /layers              the scratch layers, which they share too
//   /own, /new           where one command's private files and its root are put together
//
// A command copies that namespace, builds its root from the store as bubblewrap would, and drops
// the rest.

#include "backends/recipe/recipe.hpp"

namespace vaultc::exec {

// In the session's first process. False if `/proc` has to be the host's.
bool build_store(bool wants_fresh_proc);

// In a copy of the store's namespace. Afterwards the process sees only the Recipe's mounts.
void build_root_from_store(const recipe::Recipe& recipe);

}  // namespace vaultc::exec
