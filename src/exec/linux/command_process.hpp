#pragma once

// The process that becomes the command, once its mounts are in place.

#include <functional>
#include <span>

#include "backends/recipe/recipe.hpp"
#include "exec/common/channel.hpp"

namespace vaultc::exec {

// What lets vaultc look at the command, and at its files, from outside. They come with `started`.
struct Handles {
  Descriptor root;
  Descriptor mount_namespace;
  Descriptor mount_table;
  Descriptor listener;  // if there can be one

  static Handles in(Message message);
};

// The layer store's `ready` folder, if the command has later layers.
Descriptor open_ready_layers(const recipe::Recipe& recipe);

// Confines this process, says `started`, and execs. Throws if it cannot be confined.
[[noreturn]] void become_command(const recipe::Confinement& confinement,
                                 std::span<const int> blocked_signals,
                                 const Descriptor& ready_layers, const Channel& channel);

// Runs `work` in a forked process. If it throws, that is said on `channel`, as `failed`.
[[noreturn]] void finish_inner_child(const Channel& channel, const std::function<void()>& work);

}  // namespace vaultc::exec
