#pragma once

// Mounts the scratch layers. An ordinary user may from Linux 5.11.

#include <string>

#include "backends/recipe/recipe.hpp"
#include "base/descriptor.hpp"

namespace vaultc::exec {

// In a mount namespace of our own: mounts each at its `merged_folder`.
void mount_layers_for_bubblewrap(const recipe::Recipe& recipe);

// In a session's store, where a layer that is there already must be shared, not mounted twice. The
// layers stay as they are for as long as the result is open.
Descriptor mount_layers_in_store(const recipe::Recipe& recipe);
std::string place_in_store(const recipe::Layer& layer);

// Enters a running command's mount namespace for a moment, and puts `plain` over `folder`.
bool mount_plain_layer(const Descriptor& mount_namespace, const std::string& plain,
                       const std::string& folder);

}  // namespace vaultc::exec
